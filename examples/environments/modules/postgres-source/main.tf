terraform {
  required_version = ">= 1.11"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

locals {
  defaults = {
    "connector.class"   = "io.debezium.connector.postgresql.PostgresConnector"
    "database.hostname" = var.database.host
    "database.port"     = var.database.port
    "database.dbname"   = var.database.name
    "database.user"     = "debezium"

    "plugin.name"                 = "pgoutput"
    "publication.name"            = "cdc"
    "publication.autocreate.mode" = "disabled"
    "slot.name"                   = "orders_${var.environment}"
    "table.include.list"          = "public.orders"
    "topic.prefix"                = var.environment
    "heartbeat.interval.ms"       = 60000

    "key.converter"   = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter" = "org.apache.kafka.connect.json.JsonConverter"
  }
}

resource "kafka-connect_connector" "this" {
  name         = "orders-${var.environment}"
  config       = merge(local.defaults, var.overrides)
  config_wo    = { "database.password" = var.password }
  auto_restart = var.auto_restart ? {} : null
}
