# yaml-language-server: $schema=../../docs/plan.schema.json
name: generator
description: How many clients one core of the generator follows, on a server that has one core too.
scenario: broadcast
rate: 200/s
size: 140B
ping: false
server-cores: 1
objective:
  p99: 100ms
connect-rate: 4000/s
warm-up: 20s
idle: 1s
duration: 6s
lead-in: 2s
drain: 2s
after: 0s
fail-on: never

cases:
  - {transports: [ws, sse], search: 4000..20000}
  - {transports: long-poll, search: 2000..20000}

quick:
  transports: ws
  search: 300..600
  search-precision: 50%
  warm-up: 10s
  lead-in: 1s
