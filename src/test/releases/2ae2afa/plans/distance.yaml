# yaml-language-server: $schema=../../docs/plan.schema.json
name: distance
description: A ticker and a chat for clients on a LAN, on broadband and on a mobile network.
network: [lan, broadband, mobile]
clients: 100
cases:
  - {scenario: broadcast, rate: 20/s}
  - {scenario: chat}
idle: 3s
repeats: 3

quick:
  network: [broadband, mobile]
  idle: 1s
