# Deploys a folder of connector files as they are, one connector for each.

terraform {
  required_version = ">= 1.8"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

# Reads KAFKA_CONNECT_URL.
provider "kafka-connect" {}

locals {
  folder = "${path.module}/connectors"
  files = concat(
    [for name in fileset(local.folder, "*.json") : provider::kafka-connect::decode_json(file("${local.folder}/${name}"))],
    [for name in fileset(local.folder, "*.properties") : provider::kafka-connect::decode_properties(file("${local.folder}/${name}"))],
  )
}

resource "kafka-connect_connector" "file" {
  for_each = { for file in local.files : file.name => file.config }

  name   = each.key
  config = each.value
}
