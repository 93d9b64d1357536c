# A controller and three workers that load one server. After `mvn package -DskipTests`, from this directory:
#   docker compose -f workers.yaml run --rm controller                  the run below
#   docker compose -f workers.yaml cp keys:/results/latest ./results    its result and report
#   docker compose -f workers.yaml down --volumes
name: pushbench-workers

x-lab: &lab
  image: pushbench-lab
  volumes: ["worker-key:/keys:ro"]
  mem_limit: ${WORKER_MEMORY:-2g}
  depends_on:
    keys: {condition: service_completed_successfully}

services:
  keys:
    image: pushbench-lab
    build:
      context: ..
      dockerfile: docker/lab.Dockerfile
      args: [BASE, BUILDER]
    entrypoint: [sh, -c, "test -f /keys/worker.p12 || { pushbench certificates /tmp/made && cp /tmp/made/controller.p12 /results && cp /tmp/made/worker.p12 /keys; }"]
    volumes: ["worker-key:/keys", "controller:/results"]

  server:
    <<: *lab
    command: [serve, --server.address=0.0.0.0]
    volumes: []

  worker-1:
    <<: *lab
    command: [worker, "--listen=worker-1:7800", --worker-keys=/keys]

  worker-2:
    <<: *lab
    command: [worker, "--listen=worker-2:7800", --worker-keys=/keys]

  worker-3:
    <<: *lab
    command: [worker, "--listen=worker-3:7800", --worker-keys=/keys]

  ready:
    <<: *lab
    entrypoint: [bash, -c, "for try in {1..120}; do (: </dev/tcp/server/8080) 2>/dev/null && exit; sleep 1; done; exit 1"]
    depends_on: [server]

  controller:
    <<: *lab
    command:
      - run
      - --url=http://server:8080
      - --scenario=broadcast
      - --transports=ws
      - --clients=${CLIENTS:-3000}
      - --rate=1/s
      - --workers=worker-1:7800,worker-2:7800,worker-3:7800
      - --worker-keys=/results
      - --out=/results/latest
    volumes: ["controller:/results"]
    depends_on:
      ready: {condition: service_completed_successfully}
      worker-1: {condition: service_started}
      worker-2: {condition: service_started}
      worker-3: {condition: service_started}

volumes:
  worker-key:
  controller:
