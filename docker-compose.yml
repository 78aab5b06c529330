# A broker and one Connect worker, for `make testacc-docker` or `docker compose up`.
services:
  broker:
    image: apache/kafka:4.3.1
    ports: ["127.0.0.1:${BROKER_PORT:-9092}:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,PLAINTEXT://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${BROKER_PORT:-9092},PLAINTEXT://broker:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1

  connect:
    build:
      context: internal/testcluster/assets
      args:
        KAFKA_VERSION: ${KAFKA_CONNECT_TEST_VERSION:-4.3.1}
    depends_on: [broker]
    ports: ["127.0.0.1:${CONNECT_PORT:-8083}:8083"]
    # Tests and connectors exchange files here, so both need one path and one owner.
    user: ${SHARED_OWNER:-appuser}
    volumes: ["${SHARED_DIR:-/tmp/kafka-connect}:${SHARED_DIR:-/tmp/kafka-connect}"]
    environment:
      WORKER_PROPERTIES: |
        bootstrap.servers=broker:19092
        group.id=connect
        config.storage.topic=connect-configs
        offset.storage.topic=connect-offsets
        status.storage.topic=connect-statuses
        plugin.path=/plugins
