server:
  address: 127.0.0.1
  port: 8080
  # Without it, a publish that also offers to upgrade to HTTP/2 is refused for having a body.
  netty.h2c-max-content-length: ${pushbench.max-message-size:2MB}
  # For the servlet engine: Tomcat's own limits on connections would decide a benchmark, and Netty has none.
  tomcat:
    max-connections: -1
    accept-count: 4096
    max-keep-alive-requests: -1
    keep-alive-timeout: -1

spring:
  application.name: pushbench
  main.banner-mode: "off"
  # Streams are ended first. This is how long other requests then get, within the 5 s that a shutdown may take.
  lifecycle.timeout-per-shutdown-phase: 1s
  # Netty's default takes a stack trace for one buffer in 128. The tests turn it up to every buffer.
  netty.leak-detection: disabled
  web.resources.add-mappings: false

# These would log a client's mistakes as the service's own. The client is told of each.
logging.level.org.springframework.web:
  servlet.PageNotFound: error
  socket.messaging.StompSubProtocolHandler: "off"
  socket.server.support.DefaultHandshakeHandler: "off"

management:
  endpoint.health:
    group.readiness.include: readinessState, redis
    # There is a "redis" only when pushbench.redis.url is set.
    validate-group-membership: false
  endpoints.web.exposure.include: health, info, metrics, prometheus, gc
  # A timer around every request would be a cost that only the polling transports pay.
  observations.enable.http.server.requests: false
