# Copies the lines of one file to another through a Kafka topic.
# `make demo` applies this to a cluster that it starts.

terraform {
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

variable "url" {
  description = "Address of the Kafka Connect REST API."
  type        = string
}

variable "dir" {
  description = "Folder on the worker that holds orders.txt."
  type        = string
}

variable "destination" {
  description = "File to write, in that folder. The demo sets one that cannot be opened, to show a rollback."
  type        = string
  default     = "delivered.txt"
}

provider "kafka-connect" {
  url = var.url
}

resource "kafka-connect_connector" "source" {
  name = "orders-source"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSourceConnector"
    "file"            = "${var.dir}/orders.txt"
    "topic"           = "orders"
  }
}

resource "kafka-connect_connector" "sink" {
  name = "orders-sink"
  config = {
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "file"            = "${var.dir}/${var.destination}"
    "topics"          = kafka-connect_connector.source.config["topic"]
  }
}
