# terraform apply -invoke=action.kafka-connect_set_state.pause
action "kafka-connect_set_state" "pause" {
  config {
    connector = "orders"
    state     = "paused"
  }
}

# terraform apply -invoke=action.kafka-connect_set_state.resume
action "kafka-connect_set_state" "resume" {
  config {
    connector = "orders"
    state     = "running"
  }
}
