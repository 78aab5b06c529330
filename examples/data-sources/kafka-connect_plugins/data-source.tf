data "kafka-connect_plugins" "file_source" {
  class = "FileStreamSource"
}

output "required_keys" {
  value = [for key in data.kafka-connect_plugins.file_source.keys : key.name if key.required]
}
