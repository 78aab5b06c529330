# Takes over the connectors that Strimzi's KafkaConnector files describe, and keeps the files.

terraform {
  required_version = ">= 1.7"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

# Reads KAFKA_CONNECT_URL.
provider "kafka-connect" {}

locals {
  # yamldecode reads one document at a time, and a file may hold several.
  documents = flatten([
    for name in fileset(path.module, "connectors/*.{yaml,yml}") : [
      for text in split("\n---", "\n${file("${path.module}/${name}")}") :
      yamldecode(text) if can(regex("(?m)^kind:", text))
    ]
  ])
  specs = { for document in local.documents : document.metadata.name => document.spec if document.kind == "KafkaConnector" }
}

resource "kafka-connect_connector" "this" {
  for_each = local.specs

  name = each.key
  # Numbers and booleans become text, as in Connect, and a null leaves its key out.
  config = merge(try(each.value.config, {}), {
    "connector.class"          = each.value.class
    "tasks.max"                = try(each.value.tasksMax, null)
    "connector.plugin.version" = try(each.value.version, null)
  })
  state        = try(each.value.state, each.value.pause ? "paused" : "running", "running")
  auto_restart = try(each.value.autoRestart.enabled, can(each.value.autoRestart)) ? { max_attempts = try(each.value.autoRestart.maxRestarts, null) } : null
}

# Remove this once the connectors are imported, or a new file's connector cannot be created.
import {
  for_each = local.specs

  to = kafka-connect_connector.this[each.key]
  id = each.key
}
