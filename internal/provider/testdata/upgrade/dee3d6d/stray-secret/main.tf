resource "kafka-connect_connector" "a" {
  config = {
    "connector.class" = "fixture.FixtureSource"
    "topic"           = "${local.id}"
  }
  name = "${local.id}-a"
}
