resource "kafka-connect_connector" "a" {
  config = {
    "connector.class" = "fixture.FixtureSource"
    "topic"           = "${local.id}"
  }
  config_wo = { opaque = var.secret }
  name      = "${local.id}-a"
}
