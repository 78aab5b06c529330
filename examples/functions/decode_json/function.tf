# Gives { name = "orders", config = { "connector.class" = "FileStreamSink", "tasks.max" = "2" } }.
output "decoded" {
  value = provider::kafka-connect::decode_json(<<-JSON
    {
      "name": "orders",
      "config": { "connector.class": "FileStreamSink", "tasks.max": 2 }
    }
  JSON
  )
}
