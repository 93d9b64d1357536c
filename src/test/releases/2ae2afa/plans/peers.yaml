# yaml-language-server: $schema=../../docs/plan.schema.json
name: peers
description: How many clients each server holds on one core, with p99 within 100 ms and nothing lost.
scenario: broadcast
rate: 200/s
size: 140B
ping: false
server-cores: 1
objective:
  p99: 100ms
connect-rate: 4000/s
idle: 0s
duration: 10s
drain: 2s
after: 0s
repeats: 3
fail-on: never

# The rungs fit a small virtual machine. On another, -Dsearch=500..50000 finds the same capacities, more slowly.
cases:
  - {transports: [ws, sse], clients: [3000, 4000, 4500, 5000, 6000]}
  - {transports: long-poll, clients: 1000..2500 step 500}
  - {transports: ws, engines: reactor, clients: 400..1000 step 200}
  - {transports: ws, targets: bun, clients: 2000..4000 step 500}
  - {transports: sse, targets: ws, clients: 600..1500 step 300}
  - {transports: ws, targets: ws, clients: [300, 375, 450]}
  - {transports: long-poll, targets: nchan, clients: 600..1200 step 200}
  - {transports: sse, targets: nchan, clients: 400..700 step 100}

quick:
  clients: 300
  warm-up: 10s
