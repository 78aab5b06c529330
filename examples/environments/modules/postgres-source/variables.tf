variable "environment" {
  description = "Goes into the names of the connector, its slot and its topics."
  type        = string
}

variable "database" {
  description = "The database, as the workers reach it."
  type        = object({ host = string, port = number, name = string })
}

variable "password" {
  description = "Password of the role debezium. It stays out of state and plan files."
  type        = string
  ephemeral   = true
}

variable "overrides" {
  description = "Config that wins over the module's. A null value removes a key."
  type        = map(string)
  default     = {}
}

variable "auto_restart" {
  description = "Whether an apply restarts what has failed."
  type        = bool
  default     = false
}
