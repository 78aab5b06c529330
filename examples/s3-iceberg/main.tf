# Writes the JSON records of the topic events to an S3-compatible store, as an
# Iceberg table of Parquet files. The workers need the Apache Iceberg sink, with
# its AWS bundle and PostgreSQL's JDBC driver.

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

variable "store" {
  description = "The object store, as the workers reach it. The bucket must exist."
  type        = object({ endpoint = string, bucket = string, region = optional(string, "us-east-1") })
}

variable "catalog" {
  description = "The PostgreSQL database that holds the Iceberg catalog."
  type        = object({ jdbc_url = string, user = string })
}

variable "secrets" {
  description = "Credentials of the store and of the catalog."
  type        = object({ access_key = string, secret_key = string, catalog_password = string })
  ephemeral   = true
}

variable "commit_interval_ms" {
  description = "How often records become visible in the table."
  type        = number
  default     = 60000
}

resource "kafka-connect_connector" "lake" {
  name = "events-lake"
  config = {
    "connector.class"                = "org.apache.iceberg.connect.IcebergSinkConnector"
    "topics"                         = "events"
    "value.converter"                = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter.schemas.enable" = false

    "iceberg.tables"                     = "db.events"
    "iceberg.tables.auto-create-enabled" = true
    "iceberg.control.commit.interval-ms" = var.commit_interval_ms

    "iceberg.catalog.catalog-impl"         = "org.apache.iceberg.jdbc.JdbcCatalog"
    "iceberg.catalog.uri"                  = var.catalog.jdbc_url
    "iceberg.catalog.jdbc.user"            = var.catalog.user
    "iceberg.catalog.warehouse"            = "s3://${var.store.bucket}/warehouse"
    "iceberg.catalog.io-impl"              = "org.apache.iceberg.aws.s3.S3FileIO"
    "iceberg.catalog.client.region"        = var.store.region
    "iceberg.catalog.s3.endpoint"          = var.store.endpoint
    "iceberg.catalog.s3.path-style-access" = true
  }
  # The sink first uses the S3 keys when a record comes, so a wrong one does not fail the apply.
  config_wo = {
    "iceberg.catalog.jdbc.password"        = var.secrets.catalog_password
    "iceberg.catalog.s3.access-key-id"     = var.secrets.access_key
    "iceberg.catalog.s3.secret-access-key" = var.secrets.secret_key
  }
}
