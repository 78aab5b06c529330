# One module on two Connect clusters. Each database needs ../postgres-cdc/setup.sql.

terraform {
  required_version = ">= 1.11"
  required_providers {
    kafka-connect = {
      source = "terraform.local/local/kafka-connect"
    }
  }
}

variable "environments" {
  description = "The Connect cluster and the database of dev and of prod."
  type = map(object({
    url      = string
    database = object({ host = string, port = optional(number, 5432), name = string })
  }))
}

variable "database_passwords" {
  description = "Password of the role debezium in dev and in prod."
  type        = map(string)
  ephemeral   = true
}

provider "kafka-connect" {
  alias = "dev"
  url   = var.environments.dev.url
}

provider "kafka-connect" {
  alias           = "prod"
  url             = var.environments.prod.url
  plan_validation = "strict"
}

module "dev" {
  source    = "./modules/postgres-source"
  providers = { kafka-connect = kafka-connect.dev }

  environment = "dev"
  database    = var.environments.dev.database
  password    = var.database_passwords.dev
  overrides = {
    "snapshot.mode"         = "no_data"
    "heartbeat.interval.ms" = null # removes the module's default
  }
}

module "prod" {
  source    = "./modules/postgres-source"
  providers = { kafka-connect = kafka-connect.prod }

  environment  = "prod"
  database     = var.environments.prod.database
  password     = var.database_passwords.prod
  overrides    = { "max.batch.size" = 4096 }
  auto_restart = true
}
