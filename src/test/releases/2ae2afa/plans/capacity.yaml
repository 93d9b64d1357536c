# yaml-language-server: $schema=../../docs/plan.schema.json
name: capacity
description: The most clients that one core serves a broadcast of 200 messages a second, at p99 within 100 ms.
scenario: broadcast
transports: [ws, sse, long-poll]
rate: 200/s
size: 140B
ping: false
server-cores: 1
search: 250..50000
objective:
  p99: 100ms
duration: 10s
drain: 5s
repeats: 3
audience: 20000

quick:
  transports: ws
  search: 1000..8000
  search-precision: 50%
  warm-up: 10s
