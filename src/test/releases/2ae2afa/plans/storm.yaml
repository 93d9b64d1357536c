# yaml-language-server: $schema=../../docs/plan.schema.json
name: storm
description: 5,000 clients are cut off at once, come straight back, and must miss nothing.
scenario: broadcast
transports: [ws, sse, long-poll]
clients: 5000
rate: 2/s
size: 140B
ping: false
storm-at: 2s
reconnect-delay: 10ms
duration: 10s
repeats: 3
# Messages that fall due during the storm wait for their client.
objective:
  p99: 10s

quick:
  clients: 1000
  duration: 5s
