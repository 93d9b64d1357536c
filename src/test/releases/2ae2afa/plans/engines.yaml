# yaml-language-server: $schema=../../docs/plan.schema.json
name: engines
description: The three engines, SockJS and STOMP, each on one core under a broadcast of 200 messages a second.
scenario: broadcast
rate: 200/s
size: 140B
clients: [25, 100, 250, 500]
ping: false
server-cores: 1
objective:
  p99: 100ms
fail-on: never
duration: 10s
drain: 5s
repeats: 3

cases:
  - {engines: [cursor, reactor, servlet], transports: [ws, sse, long-poll, sockjs]}
  - {targets: spring-stomp, transports: [ws, sockjs]}

quick:
  clients: 50
  warm-up: 10s
