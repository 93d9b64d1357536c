# yaml-language-server: $schema=../../docs/plan.schema.json
name: peers-cost
description: What a light broadcast, many small topics and idle connections cost each server on one core.
transports: ws
size: 140B
ping: false
server-cores: 1
repeats: 3

cases:
  - {scenario: broadcast, rate: 200/s, clients: 200, targets: [pushbench, bun]}
  - {scenario: iot, rate: 4/s, clients: 5000, targets: [pushbench, ws], retention: 8}
  - {scenario: broadcast, rate: 1/s, clients: [1, 15000], engines: [cursor, reactor], duration: 2s,
     connect-rate: 300/s}

quick:
  warm-up: 5s
  connect-rate: 1000/s
  clients: 200
