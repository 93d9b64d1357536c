# The lab's image: the pushbench command, for controllers and workers. Build from the project's root:
#   mvn package -DskipTests
#   docker build -f docker/lab.Dockerfile -t pushbench-lab .
ARG BUILDER=eclipse-temurin:17-jdk
ARG BASE=eclipse-temurin:17-jre

FROM ${BUILDER} AS unpack
WORKDIR /opt
COPY target/pushbench.zip .
RUN jar -xf pushbench.zip && chmod +x pushbench/bin/pushbench

FROM ${BASE}
COPY --from=unpack /opt/pushbench /opt/pushbench
# A volume that is mounted on one of these takes its owner.
RUN install -d -o 10001 -g 10001 /keys /results
ENV PATH=/opt/pushbench/bin:$PATH
USER 10001:10001
WORKDIR /tmp
ENTRYPOINT ["pushbench"]
