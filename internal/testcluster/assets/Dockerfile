# The worker of docker-compose.yml: Apache's image plus the fixture plugin.
ARG KAFKA_VERSION=4.3.1
FROM apache/kafka:${KAFKA_VERSION} AS kafka

# Apache's image has no compiler.
FROM eclipse-temurin:25-jdk AS plugins
COPY --from=kafka /opt/kafka/libs /libs
COPY fixture /fixture
RUN javac --release 11 -proc:none -cp '/libs/*' /fixture/fixture/*.java \
 && mkdir /plugins \
 && jar --create --file /plugins/fixture.jar -C /fixture . \
 && cp /libs/connect-file-*.jar /plugins

FROM kafka
COPY --from=plugins /plugins /plugins
COPY worker.properties /worker.properties
ENV LOG_DIR=/tmp
CMD ["sh", "-c", "printenv WORKER_PROPERTIES | cat /worker.properties - >/tmp/worker.properties && exec /opt/kafka/bin/connect-distributed.sh /tmp/worker.properties"]
