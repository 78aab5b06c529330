variable "database_password" {
  type      = string
  ephemeral = true
}

variable "maintenance" {
  type    = bool
  default = false
}

# A password that stays out of state, a pause on request, and restarts after a failure.
resource "kafka-connect_connector" "orders" {
  name = "orders"
  config = {
    "connector.class"   = "io.debezium.connector.postgresql.PostgresConnector"
    "database.hostname" = "db.example.com"
    "database.dbname"   = "shop"
    "database.user"     = "debezium"
    "plugin.name"       = "pgoutput"
    "topic.prefix"      = "shop"
  }
  config_wo = {
    "database.password" = var.database_password
  }

  state        = var.maintenance ? "paused" : "running"
  auto_restart = { max_attempts = 5, grace_period = "10m" }
}
