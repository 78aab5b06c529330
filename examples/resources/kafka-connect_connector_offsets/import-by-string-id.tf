import {
  to = kafka-connect_connector_offsets.skip_poison
  id = "orders-archive"
}
