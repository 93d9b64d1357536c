# yaml-language-server: $schema=../../docs/plan.schema.json
name: rooms
description: Many rooms of five, in which every member sends a message every 2 s.
scenario: rooms
clients: [100, 500, 1000, 2000]
room-size: 5
rate: 1/2s
size: 140B
duration: 30s
repeats: 3
audience: 20000

quick:
  clients: [100, 500]
  duration: 4s
