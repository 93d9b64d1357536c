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
  - {transports: [ws, sse], clients: [3000, 4500, 6000]}
  - {transports: long-poll, clients: [1400, 1800, 2200, 2800]}
  - {transports: ws, engines: reactor, clients: [1000, 1500, 2000]}
  - {transports: ws, targets: bun, clients: [3000, 4500, 6000]}
  - {transports: sse, targets: ws, clients: [1000, 1400, 2000]}
  - {transports: ws, targets: ws, clients: [350, 500, 750]}
  - {transports: long-poll, targets: nchan, clients: [1400, 1800, 2200, 2800]}
  - {transports: sse, targets: nchan, clients: [350, 500, 750]}

quick:
  clients: 300
  warm-up: 10s
