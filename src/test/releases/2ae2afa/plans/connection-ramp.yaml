# yaml-language-server: $schema=../../docs/plan.schema.json
name: connection-ramp
description: Four new clients a second, up to 3,400. Each sends one message, and all stay.
scenario: connections
targets: [ws, websocket-node, pushbench]
clients: 3400
connect-rate: 4/s

quick:
  connect-rate: 200/s

study:
  source: Costea and Chircu, Politehnica University of Bucharest
  figures:
    - [Published, ws, WebSocket-Node]
    - [Cheaper with few connections and small messages, "yes", "no"]
    - [Time for a message near 1 MB, 6 s, 2 s]
    - [Froze at, "3,600 connections", "4,200 connections"]
  departures:
    - Clients and server share one machine here.
    - Both libraries and Node.js are today's versions, and pushbench runs beside them.
    - Each client sends a stamp of 16 bytes in place of a number, and gets it back.
