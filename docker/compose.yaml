# Two nodes behind HAProxy, sharing one Redis. From this directory:
#   docker compose up                        the service on http://127.0.0.1:8080
#   docker compose --profile monitoring up   also Grafana on http://127.0.0.1:3000
name: pushbench

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args: [BASE, BUILDER, PREBUILT]
  environment:
    PUSHBENCH_REDIS_URL: redis://redis:6379
    PUSHBENCH_TOKEN: ${PUSHBENCH_TOKEN:-}
  networks: [front, store]
  mem_limit: ${NODE_MEMORY:-2g}
  restart: unless-stopped
  depends_on:
    redis: {condition: service_healthy}

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]

  node2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]

  redis:
    image: ${REDIS_IMAGE:-redis:7.2}
    command: [redis-server, /usr/local/etc/redis/redis.conf]
    volumes: ["./redis.conf:/usr/local/etc/redis/redis.conf:ro"]
    networks: [store]
    restart: unless-stopped
    healthcheck: {test: [CMD, redis-cli, ping], interval: 2s}

  haproxy:
    image: ${HAPROXY_IMAGE:-haproxy:2.8}
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["127.0.0.1:8080:8080"]
    networks: [front]
    restart: unless-stopped
    # The image's own signal waits for streams, which never end.
    stop_signal: SIGTERM
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}

  prometheus:
    profiles: [monitoring]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    volumes: ["./prometheus.yaml:/etc/prometheus/prometheus.yml:ro"]
    configs:
      - {source: token, target: /etc/prometheus/token}
    ports: ["127.0.0.1:9090:9090"]
    networks: [front]

  grafana:
    profiles: [monitoring]
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pushbench.json
      # Each of these would contact Grafana's makers.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/pushbench.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/pushbench.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/pushbench.json:ro
    ports: ["127.0.0.1:3000:3000"]
    networks: [front]
    depends_on: [prometheus]

configs:
  token:
    content: ${PUSHBENCH_TOKEN:-none}

networks:
  front:
  store:
    internal: true
