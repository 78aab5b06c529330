# A module that archives a topic to a file, with tests. Run them with terraform test.

terraform {
  required_version = ">= 1.8"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

variable "topic" {
  description = "The topic to archive. It names the connector and the file too."
  type        = string
}

variable "folder" {
  description = "A folder on the workers."
  type        = string
  default     = "/tmp"
}

variable "overrides" {
  description = "Config that wins over the module's."
  type        = map(string)
  default     = {}

  validation {
    condition     = lookup(var.overrides, "errors.tolerance", "none") == "none"
    error_message = "An archive must not skip records."
  }
}

resource "kafka-connect_connector" "this" {
  name = "${var.topic}-archive"
  config = merge({
    "connector.class" = "org.apache.kafka.connect.file.FileStreamSinkConnector"
    "topics"          = var.topic
    "file"            = "${var.folder}/${var.topic}.txt"
    "tasks.max"       = 1
  }, var.overrides)
}
