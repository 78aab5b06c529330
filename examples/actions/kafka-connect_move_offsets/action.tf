# terraform apply -invoke=action.kafka-connect_move_offsets.skip_backlog
action "kafka-connect_move_offsets" "skip_backlog" {
  config {
    connector = "orders-archive"
    to        = "latest"
  }
}
