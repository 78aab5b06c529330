resource "kafka-connect_logger" "debezium" {
  name  = "io.debezium"
  level = "DEBUG"
}
