# yaml-language-server: $schema=../../docs/plan.schema.json
name: mesh
description: Ten peers send 100 characters four times a second to each other, in a full mesh and relayed by the server.
clients: 10
rate: 4/s
size: 100B
ping: false
duration: 5m
cases:
  - {scenario: mesh}
  - {scenario: chat, transports: [webrtc, ws]}
objective:
  max: 500ms

quick:
  duration: 10s

study:
  source: Karadogan, KTH Royal Institute of Technology, 2013
  figures:
    - [Published, Peers, One-way delay]
    - [Requirement, 10 in a full mesh, under 500 ms]
  departures:
    - All peers share one process and one machine, so there is no distance between them.
    - The rate and the size are those of the study's gateway tests.
    - A relayed message also returns to its sender, so it has ten deliveries where the mesh has nine.
    - In the mesh the service only introduces the peers, and the work of sending is the generator's.
