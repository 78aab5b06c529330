resource "kafka-connect_connector" "a" {
  config = {
    "batch.size"      = "1"
    "connector.class" = "fixture.FixtureSource"
    "topic"           = "${local.id}"
  }
  config_sensitive         = { opaque = "kept-secret" }
  ignore_config_keys       = ["ops.*"]
  state                    = "running"
  wait_for_healthy         = true
  settle_time              = "1s"
  restart_triggers         = { rotated = "1" }
  auto_restart             = { max_attempts = 2 }
  initial_offsets          = { source = [{ partition = jsonencode({ task = 0 }), offset = jsonencode({ position = 1 }) }] }
  reset_offsets_on_destroy = false
  timeouts { create = "2m" }
  name = "${local.id}-a"
}
