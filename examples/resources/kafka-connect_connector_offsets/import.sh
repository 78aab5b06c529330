# Writes nothing. The next apply adopts the configured entries without writing them.
terraform import kafka-connect_connector_offsets.skip_poison orders-archive
