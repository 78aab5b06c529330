data "kafka-connect_connector_offsets" "archive" {
  connector = "orders-archive"
}

output "next_offsets" {
  value = { for entry in data.kafka-connect_connector_offsets.archive.sink : "${entry.topic}/${entry.partition}" => entry.offset }
}
