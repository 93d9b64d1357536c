# yaml-language-server: $schema=../../docs/plan.schema.json
name: loss
description: A ticker on a path that loses packets, over TCP, WebRTC and QUIC.
scenario: broadcast
transports: [ws, sse, long-poll, webrtc, webtransport, webtransport-streams, webtransport-datagrams]
packet-loss: [0%, 0.5%, 2%, 5%]
round-trip: 50ms
tcp-congestion: cubic
clients: 50
rate: 50/s
size: 200B
duration: 6s
idle: 0s
after: 100ms
repeats: 3
keep-server: true

quick:
  packet-loss: [0%, 2%]
