# yaml-language-server: $schema=../../docs/plan.schema.json
name: trading
description: A trading screen. Most clients watch a few of 50 symbols, and some send orders and wait for each to be confirmed.
clients: [200, 1000]
duration: 30s
repeats: 3
audience: 20000
mix:
  - name: prices
    share: 80%
    scenario: broadcast
    transport-mix: {ws: 90%, sse: 10%}
    topics: 50
    follow: 5
    rate: 5/s
    arrivals: poisson
    payload: json
    size-mix: {160B: 95%, 4KB: 5%}
    objective: {p99: 100ms}
  - name: orders
    share: 20%
    scenario: iot
    transports: ws
    answers: true
    rate: 1/2s
    arrivals: poisson
    size: 300B
    objective: {p99: 50ms}

quick:
  clients: 100
  duration: 4s
