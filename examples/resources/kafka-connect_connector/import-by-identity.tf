import {
  to       = kafka-connect_connector.orders
  identity = { name = "orders" }
}
