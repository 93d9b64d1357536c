name: Prices through a reconnect
targets: ticker.yaml
scenario: broadcast
transports: sse
clients: 20
rate: 20/s
duration: 3s
warm-up: 2s
storm-at: 1s
objective:
  p99: 5s
fail-on: objective
