# Writes the topic events to MinIO with Confluent's S3 sink.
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

variable "store" {
  description = "MinIO, as the workers reach it. The bucket must exist."
  type        = object({ endpoint = string, bucket = string })
}

variable "credentials" {
  description = "A MinIO access key that may write to the bucket."
  type        = object({ access_key = string, secret_key = string })
  ephemeral   = true
}

resource "kafka-connect_connector" "archive" {
  name = "events-s3"
  config = {
    "connector.class"                = "io.confluent.connect.s3.S3SinkConnector"
    "topics"                         = "events"
    "value.converter"                = "org.apache.kafka.connect.json.JsonConverter"
    "value.converter.schemas.enable" = false

    "store.url"      = var.store.endpoint
    "s3.bucket.name" = var.store.bucket
    "s3.region"      = "us-east-1"
    "storage.class"  = "io.confluent.connect.s3.storage.S3Storage"
    "format.class"   = "io.confluent.connect.s3.format.json.JsonFormat"
    "flush.size"     = 1000
  }
  config_wo = {
    "aws.access.key.id"     = var.credentials.access_key
    "aws.secret.access.key" = var.credentials.secret_key
  }
}
