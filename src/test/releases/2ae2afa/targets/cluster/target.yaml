version: two pushbench nodes, HAProxy and Redis, set up as in docker/
history: as one pushbench node, kept in Redis and copied by each node
runtime:
  check: [sh, -c, "redis-server --version && haproxy -v"]
  hint: install Redis and HAProxy ('apt install redis-server haproxy'), and put redis-server and haproxy on PATH
url: http://127.0.0.1:${port}
protocol: pushbench

processes:
  redis:
    command: redis-server ../../../docker/redis.conf --bind 127.0.0.1 --port ${port.redis} --dir ${scratch}
    redis: 127.0.0.1:${port.redis}
  node-1:
    command: ${pushbench} --server.port=${port.one} --pushbench.redis.url=redis://127.0.0.1:${port.redis} --pushbench.topic-expiry=30s
    ready: http://127.0.0.1:${port.one}/actuator/health
    prometheus: http://127.0.0.1:${port.one}/actuator/prometheus
  node-2:
    command: ${pushbench} --server.port=${port.two} --pushbench.redis.url=redis://127.0.0.1:${port.redis} --pushbench.topic-expiry=30s
    ready: http://127.0.0.1:${port.two}/actuator/health
    prometheus: http://127.0.0.1:${port.two}/actuator/prometheus
  haproxy:
    command: haproxy -db -f ../../../docker/haproxy.cfg
    env:
      LISTEN: 127.0.0.1:${port}
      NODE1: 127.0.0.1:${port.one}
      NODE2: 127.0.0.1:${port.two}
    ready: /actuator/health
