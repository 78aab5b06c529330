# Makes a source read its file again from byte 4096.
resource "kafka-connect_connector_offsets" "reread" {
  connector = "access-log"
  source = [{
    partition = jsonencode({ filename = "/var/log/access.log" })
    offset    = jsonencode({ position = 4096 })
  }]
}
