# yaml-language-server: $schema=../../docs/plan.schema.json
name: gateway-forward
description: Each peer sends 100 characters four times a second to a gateway, which copies them to an outgoing channel of that peer's own.
scenario: gateway
gateway: forward
clients: 5..50 step 5
rate: 4/s
size: 100B
duration: 5m
objective:
  mean: 500ms

quick:
  clients: [5, 25, 50]
  duration: 10s

study:
  source: Karadogan, KTH Royal Institute of Technology, 2013
  figures:
    - [Published, 5 peers, 25 peers]
    - [One-way delay, 187 ms, "431 ms, falling behind"]
  departures:
    - All peers and the gateway share one machine here; the study's gateway was a phone of 2012.
    - The peers use libwebrtc of 2025, whose data channels run on SCTP.
    - Each number of peers is a run of its own; the study added five peers every five minutes.
    - The costs shown are the gateway's, and its processing delay is the service time.
