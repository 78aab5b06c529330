resource "kafka-connect_connector" "a" {
  config = {
    "connector.class" = "fixture.FixtureSource"
    "task.configs"    = "none"
    "topic"           = "${local.id}"
  }
  state = "running"
  name  = "${local.id}-a"
}
