resource "kafka-connect_connector" "a" {
  config = {
    "connector.class" = "fixture.FixtureSource"
    "records"         = "3"
    "topic"           = "${local.id}"
  }
  name = "${local.id}-a"
}

resource "kafka-connect_connector_offsets" "move" {
  connector = "${local.id}-a"
  source    = [{ partition = jsonencode({ task = 0 }), offset = jsonencode({ position = 2 }) }]
}
