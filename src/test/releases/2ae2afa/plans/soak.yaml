# yaml-language-server: $schema=../../docs/plan.schema.json
name: soak
description: Twenty minutes in which half the clients keep dropping and resuming, on a small heap that must stay level.
scenario: broadcast
transports: [ws, sse, long-poll]
clients: 200
rate: 5/s
size: 140B
ping: false
dropping-clients: 50%
drop-every: 5s
duration: 20m
gc-every: 15s
vitals-every: 5s
# The history is full long before the trend is taken.
retention: 30s
server-jvm: -Xmx256m
fresh-server: true

quick:
  transports: ws
  duration: 1m
  retention: 10s
  gc-every: 4s
  vitals-every: 2s
