resource "kafka-connect_connector" "a" {
  config = {
    "connector.class" = "fixture.FixtureSource"
    "fail.message"    = "the disk is on fire"
    "fail.task.start" = "true"
    "topic"           = "${local.id}"
  }
  name = "${local.id}-a"
}
