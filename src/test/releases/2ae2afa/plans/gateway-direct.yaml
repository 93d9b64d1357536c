# yaml-language-server: $schema=../../docs/plan.schema.json
name: gateway-direct
description: Each peer sends 100 characters four times a second straight to another, with no gateway application between them.
scenario: gateway
gateway: direct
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
    - [Published, 5 peers, 50 peers]
    - [One-way delay, 186 ms, 277 ms]
  departures:
    - All peers and the gateway share one machine here; the study's gateway was a phone of 2012.
    - The peers use libwebrtc of 2025, whose data channels run on SCTP.
    - Each number of peers is a run of its own; the study added five peers every five minutes.
    - Nothing forwards IP packets here. The costs shown are those of the service, which only introduces the peers.
