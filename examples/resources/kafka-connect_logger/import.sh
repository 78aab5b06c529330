terraform import kafka-connect_logger.debezium io.debezium
