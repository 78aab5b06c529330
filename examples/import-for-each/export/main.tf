# Reads the configs of existing connectors, without the secrets that the
# provider recognises. Read the result before you commit it.

terraform {
  required_version = ">= 1.5"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

# Reads KAFKA_CONNECT_URL.
provider "kafka-connect" {}

variable "name_regex" {
  description = "Which connectors to export."
  type        = string
  default     = "."
}

data "kafka-connect_connectors" "all" {
  name_regex = var.name_regex
}

data "kafka-connect_connector" "each" {
  for_each = toset(data.kafka-connect_connectors.all.names)

  name           = each.key
  include_config = true
}

output "tfvars" {
  value     = { connectors = { for name, connector in data.kafka-connect_connector.each : name => connector.config } }
  sensitive = true
}
