# Upserts Debezium's change events into a table, with Debezium's JDBC sink. The
# source must write its keys and values as JSON with schemas.
# Not run: the tests lack this plugin, so they only validate this file.

terraform {
  required_version = ">= 1.11"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

# Reads KAFKA_CONNECT_URL.
provider "kafka-connect" {}

variable "database" {
  description = "The database to write to, as the workers reach it."
  type        = object({ jdbc_url = string, user = string })
}

variable "database_password" {
  description = "Password of the database's user."
  type        = string
  ephemeral   = true
}

resource "kafka-connect_connector" "replica" {
  name = "orders-replica"
  config = {
    "connector.class" = "io.debezium.connector.jdbc.JdbcSinkConnector"
    "topics"          = "prod.public.orders"
    "key.converter"   = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter" = "org.apache.kafka.connect.json.JsonConverter"

    "connection.url"         = var.database.jdbc_url
    "connection.username"    = var.database.user
    "collection.name.format" = "orders"
    "insert.mode"            = "upsert"
    "primary.key.mode"       = "record_key"
    "delete.enabled"         = true
    "schema.evolution"       = "basic"
  }
  config_wo = {
    "connection.password" = var.database_password
  }

  # A task that loses the database fails, and stays so until it is restarted.
  auto_restart = {}
}
