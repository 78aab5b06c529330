# `terraform plan` warns of each unhealthy connector on two clusters, and of each
# sink that lags on the first. It changes nothing. A check block turns the error of
# its own data source into a warning, so a cluster that is down hides no other report.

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

variable "east_brokers" {
  description = "Brokers of the first cluster, as host:port. Without any, lag is not checked."
  type        = list(string)
  default     = []
}

variable "max_lag" {
  description = "How many records a sink may be behind."
  type        = number
  default     = 10000
}

provider "kafka-connect" {
  alias = "east"
  url   = var.urls.east
  kafka = { bootstrap_servers = var.east_brokers }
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

check "east_lag" {
  data "kafka-connect_progress" "east" {
    provider = kafka-connect.east
    type     = "sink"
    window   = "0s" # lag needs only one sample

    timeouts {
      read = "30s"
    }
  }

  assert {
    condition = alltrue([for sink in data.kafka-connect_progress.east.connectors : coalesce(sink.lag, 0) <= var.max_lag])
    error_message = join("\n", [
      for name, sink in data.kafka-connect_progress.east.connectors : "${name} is ${sink.lag} records behind" if coalesce(sink.lag, 0) > var.max_lag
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
