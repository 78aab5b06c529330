import {
  to = kafka-connect_logger.debezium
  id = "io.debezium"
}
