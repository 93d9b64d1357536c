# yaml-language-server: $schema=../../docs/plan.schema.json
name: gateway-multiplex
description: Each peer sends 100 characters four times a second to a gateway, which collects them for 250 ms and sends one message.
scenario: gateway
gateway: multiplex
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
    - [Published, 5 peers, 49 peers]
    - [Processing delay, 1.6 ms, 7.8 ms]
  departures:
    - All peers and the gateway share one machine here; the study's gateway was a phone of 2012.
    - The peers use libwebrtc of 2025, whose data channels run on SCTP.
    - Each number of peers is a run of its own; the study added five peers every five minutes.
    - The costs shown are the gateway's. Its processing delay is the service time, which leaves out the wait of up to 250 ms.
