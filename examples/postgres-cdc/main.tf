# Streams the changes to a PostgreSQL table into the topic shop.public.orders.
# The workers need Debezium's PostgreSQL plugin, and the database needs setup.sql.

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
  description = "The database, as the workers reach it."
  type        = object({ host = string, port = optional(number, 5432), name = string })
}

variable "database_password" {
  description = "Password of the role debezium."
  type        = string
  ephemeral   = true
}

resource "kafka-connect_connector" "orders" {
  name = "orders-cdc"
  config = {
    "connector.class"   = "io.debezium.connector.postgresql.PostgresConnector"
    "database.hostname" = var.database.host
    "database.port"     = var.database.port
    "database.dbname"   = var.database.name
    "database.user"     = "debezium"

    "plugin.name"                 = "pgoutput"
    "publication.name"            = "cdc"
    "publication.autocreate.mode" = "disabled"
    "table.include.list"          = "public.orders"
    "topic.prefix"                = "shop"
    # Destroying the connector leaves this slot behind. Drop it, or PostgreSQL keeps its WAL for good.
    "slot.name" = "orders_cdc"

    "key.converter"                  = "org.apache.kafka.connect.json.JsonConverter"
    "key.converter.schemas.enable"   = false
    "value.converter"                = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter.schemas.enable" = false
  }
  config_wo = {
    "database.password" = var.database_password
  }
}
