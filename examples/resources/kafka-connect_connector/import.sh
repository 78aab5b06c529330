terraform import kafka-connect_connector.archive orders-archive
