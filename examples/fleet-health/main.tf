# `terraform plan` warns of each unhealthy connector on two clusters, and changes
# nothing. A check block turns the error of its own data source into a warning,
# so a cluster that is down does not hide the other's report.

terraform {
  required_version = ">= 1.5"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

variable "urls" {
  description = "Addresses of the two Connect clusters."
  type        = object({ east = string, west = string })
}

provider "kafka-connect" {
  alias = "east"
  url   = var.urls.east
}

check "east" {
  data "kafka-connect_connectors" "east" {
    provider = kafka-connect.east

    timeouts {
      read = "30s"
    }
  }

  assert {
    condition = data.kafka-connect_connectors.east.healthy
    error_message = join("\n", [
      for name, connector in data.kafka-connect_connectors.east.connectors : "${name}: ${connector.root_cause}" if !connector.healthy
    ])
  }
}

provider "kafka-connect" {
  alias = "west"
  url   = var.urls.west
}

check "west" {
  data "kafka-connect_connectors" "west" {
    provider = kafka-connect.west

    timeouts {
      read = "30s"
    }
  }

  assert {
    condition = data.kafka-connect_connectors.west.healthy
    error_message = join("\n", [
      for name, connector in data.kafka-connect_connectors.west.connectors : "${name}: ${connector.root_cause}" if !connector.healthy
    ])
  }
}
