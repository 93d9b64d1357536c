# yaml-language-server: $schema=../../docs/plan.schema.json
name: gateway-demultiplex
description: Each peer sends ten readings of 100 characters in one message four times a second, and a gateway splits it over ten channels.
scenario: gateway
gateway: demultiplex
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
    - [Published, 5 peers, 40 peers]
    - [Processing delay, 2.4 ms, 3.0 ms]
  departures:
    - All peers and the gateway share one machine here; the study's gateway was a phone of 2012.
    - The peers use libwebrtc of 2025, whose data channels run on SCTP.
    - Each number of peers is a run of its own; the study added five peers every five minutes.
    - The costs shown are the gateway's, and its processing delay is the service time.
    - All senders share the same ten receivers, and the ten readings of a message are equal.
