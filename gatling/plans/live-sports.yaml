# yaml-language-server: $schema=../../docs/plan.schema.json
name: live-sports
description: Live sports. Fans on phones drop in to follow one of eight matches, whose events come in bursts, and some of them chat.
clients: [500, 2000]
duration: 30s
repeats: 3
audience: 100000
mix:
  - name: scores
    share: 90%
    scenario: broadcast
    transport-mix: {sse: 70%, ws: 25%, long-poll: 5%}
    network: mobile
    topics: 8
    rate: 2/s
    arrivals: bursts
    burst: 6
    size: 400B
    stay: 45s
    objective: {p99: 1s}
  - name: fan-chat
    share: 10%
    scenario: rooms
    transports: ws
    room-size: 50
    rate: 1/10s
    arrivals: poisson
    size: 100B
    objective: {p99: 500ms}

quick:
  clients: 200
  duration: 6s
