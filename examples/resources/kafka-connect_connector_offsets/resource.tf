# Skips the record at offset 13, provided that the sink is still stuck on it.
# Unless the provider has `kafka`, a move forward also needs allow_unchecked = true.
resource "kafka-connect_connector_offsets" "skip_poison" {
  connector = "orders-archive"
  sink      = [{ topic = "orders", partition = 0, offset = 14, expect = 13 }]
}
