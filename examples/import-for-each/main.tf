# Adopts existing connectors without `terraform query`, so on OpenTofu too.
#
#   terraform -chdir=export init
#   terraform -chdir=export apply
#   terraform -chdir=export output -json tfvars > connectors.auto.tfvars.json
#   terraform init
#   terraform apply

terraform {
  required_version = ">= 1.7"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

# Reads KAFKA_CONNECT_URL.
provider "kafka-connect" {}

variable "connectors" {
  description = "Configs without secrets, by connector name."
  type        = map(map(string))
}

# Remove this block after the first apply, or a connector added later fails to import.
import {
  for_each = var.connectors

  to = kafka-connect_connector.all[each.key]
  id = each.key
}

resource "kafka-connect_connector" "all" {
  for_each = var.connectors

  name   = each.key
  config = each.value
}
