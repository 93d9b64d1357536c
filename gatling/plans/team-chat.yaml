# yaml-language-server: $schema=../../docs/plan.schema.json
name: team-chat
description: A team chat. People write in direct messages and channels and come and go, while others follow announcements.
clients: [500, 2000]
duration: 1m
repeats: 3
audience: 20000
mix:
  - name: conversations
    share: 80%
    scenario: rooms
    transport-mix: {ws: 95%, long-poll: 5%}
    room-sizes: {2: 50%, 8: 35%, 50: 15%}
    rate: 1/10s
    arrivals: poisson
    size-mix: {80B: 80%, 600B: 19%, 16KB: 1%}
    stay: 2m
    objective: {p99: 250ms}
  - name: announcements
    share: 20%
    scenario: broadcast
    transports: sse
    rate: 1/2s
    size: 1KB
    objective: {p99: 1s}

quick:
  clients: 200
  duration: 5s
