# yaml-language-server: $schema=../../docs/plan.schema.json
name: peers
description: The most clients that each server holds on one core, with p99 within 100 ms and nothing lost.
scenario: broadcast
rate: 200/s
size: 140B
ping: false
server-cores: 1
objective:
  p99: 100ms
connect-rate: 4000/s
idle: 500ms
duration: 10s
drain: 2s
after: 0s
repeats: 3

# A search also goes below its range, so where it starts decides only how long it takes.
cases:
  - {transports: [ws, sse], search: 4500..50000}
  - {transports: long-poll, search: 1500..50000}
  - {transports: ws, engines: reactor, search: 500..50000}
  - {transports: ws, targets: bun, search: 3000..50000}
  - {transports: ws, targets: ws, search: 300..50000}
  - {transports: sse, targets: ws, search: 800..50000}
  - {transports: sse, targets: nchan, search: 450..50000}
  - {transports: long-poll, targets: nchan, search: 800..50000}

quick:
  clients: 300
  warm-up: 10s
