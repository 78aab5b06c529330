# terraform query -generate-config-out=connectors.tf
list "kafka-connect_connector" "all" {
  provider = kafka-connect
  limit    = 1000 # Terraform's default is 100

  config {
    name_regex = "^orders"
  }
}
