apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: access-log-source
  labels:
    strimzi.io/cluster: connect
spec:
  class: org.apache.kafka.connect.file.FileStreamSourceConnector
  tasksMax: 1
  autoRestart:
    enabled: true
    maxRestarts: 5
  config:
    file: /var/lib/connect/access.log
    topic: access-log
    batch.size: 5000000
    errors.log.enable: true
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: access-log-sink
  labels:
    strimzi.io/cluster: connect
spec:
  class: org.apache.kafka.connect.file.FileStreamSinkConnector
  state: paused
  config:
    file: /var/lib/connect/access-copy.log
    topics: access-log
