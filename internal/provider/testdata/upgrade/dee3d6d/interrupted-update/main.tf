resource "kafka-connect_connector" "a" {
  config = {
    "batch.size"      = "2"
    "connector.class" = "fixture.FixtureSource"
    "topic"           = "${local.id}"
  }
  name = "${local.id}-a"
}
