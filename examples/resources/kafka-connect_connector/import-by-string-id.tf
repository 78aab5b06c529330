import {
  to = kafka-connect_connector.archive
  id = "orders-archive"
}
