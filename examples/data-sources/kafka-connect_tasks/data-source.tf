data "kafka-connect_tasks" "failed" {
  state = "failed"
}

output "failures" {
  value = [for task in data.kafka-connect_tasks.failed.tasks : "${task.connector}/${task.id} on ${task.worker_id}: ${task.root_cause}"]
}
