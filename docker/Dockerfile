# Build from the project's root:
#   docker build -f docker/Dockerfile -t pushbench .
# With --build-arg PREBUILT=true it takes target/pushbench.jar as it is, and compiles nothing.
ARG BUILDER=maven:3.9-eclipse-temurin-17
ARG BASE=eclipse-temurin:17-jre

FROM ${BUILDER} AS build
ARG PREBUILT=false
WORKDIR /src
COPY . .
RUN [ "$PREBUILT" = true ] || mvn -B -q -DskipLint clean compile jar:jar spring-boot:repackage

FROM ${BASE}
COPY --from=build /src/target/pushbench.jar /opt/pushbench/pushbench.jar
USER 10001:10001
ENV SERVER_ADDRESS=0.0.0.0
EXPOSE 8080

# Bash can open a socket, so the check needs no HTTP client in the image.
HEALTHCHECK --interval=3s --timeout=3s --start-period=120s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/${SERVER_PORT:-8080} && printf 'GET /actuator/health HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]

ENTRYPOINT ["java", "-XX:MaxRAMPercentage=50", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/pushbench/pushbench.jar"]
