# A connector that watchdog.yml restarts when it fails. Add a remote backend:
# the count of attempts is kept in state.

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

resource "kafka-connect_connector" "archive" {
  name = "audit-archive"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "topics"          = "audit"
    "file"            = "/var/lib/connect/audit.txt"
  }

  auto_restart = { max_attempts = 3, grace_period = "10m" }
}

output "last_restart" {
  value = kafka-connect_connector.archive.last_restart
}
