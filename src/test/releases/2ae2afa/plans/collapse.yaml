# yaml-language-server: $schema=../../docs/plan.schema.json
name: collapse
description: One server core under more than it can write one by one, with the delivery design as the variable.
scenario: broadcast
clients: 500
rate: 2000/s
size: 140B
slow-clients: [0%, 10%]
ping: false
server-cores: 1
server-jvm: -Xmx256m
vitals-every: 1s
warm-up: 10s
idle: 0s
duration: 10s
drain: 3s
after: 0s
repeats: 3
fail-on: never
cases:
  # With CPU to spare, one reader falls behind by more than the heap can hold.
  - {transports: ws, engines: [cursor, reactor], clients: 5, size: 16KB}
  # A million deliveries a second: a log with cursors, against a write for each message.
  - {transports: [ws, sse], engines: [cursor, reactor]}
  # The same by long polling: all that is waiting in one reply, against one message.
  - {transports: long-poll}
  - {transports: long-poll, poll-limit: 1, slow-clients: 0%}

quick:
  slow-clients: 10%
  duration: 10s
  warm-up: 5s

study:
  source: "Master's thesis on real-time web transports, University of Oslo, 2015"
  figures:
    - ["Published, at 500 clients", WebSocket, SSE, Long polling]
    - [Ping in a broadcast, 796 ms, "1,859 ms", 372 ms]
    - [Memory after a broadcast, "1,511 MB", "1,287 MB", 98 MB]
    - [Latency in a chat, "5,961 ms", "5,947 ms", 716 ms]
  departures:
    - The study varied the transport only. This plan tests whether the delivery design explains its result.
    - It sent 200 messages a second to 500 clients, which saturated Node.js on hardware of its day.
    - It had no slow readers, no large messages and no poll limit.
    - The server's heap is 256 MB here, so that a queue without a bound ends within seconds.
