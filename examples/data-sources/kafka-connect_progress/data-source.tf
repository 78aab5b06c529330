# Lag needs one sample, so this answers at once.
data "kafka-connect_progress" "now" {
  type   = "sink"
  window = "0s"
}

output "lag" {
  value = { for name, sink in data.kafka-connect_progress.now.connectors : name => sink.lag }
}

# A stall needs two. Each plan takes twice commit_interval to read this.
data "kafka-connect_progress" "archive" {
  names           = ["orders-archive"]
  commit_interval = "10s" # the workers' offset.flush.interval.ms
}

output "stalled" {
  value = [for name, sink in data.kafka-connect_progress.archive.connectors : name if sink.stalled == true]
}
