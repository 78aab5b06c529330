# Gives the name "orders", and a config whose topics are "orders,refunds".
output "decoded" {
  value = provider::kafka-connect::decode_properties(<<-PROPERTIES
    name=orders
    connector.class=FileStreamSink
    topics=orders,\
      refunds
  PROPERTIES
  )
}
