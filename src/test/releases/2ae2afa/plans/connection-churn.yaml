# yaml-language-server: $schema=../../docs/plan.schema.json
name: connection-churn
description: 400 clients come at once and leave after 10 s; every 90 s they return with 200 more, up to 2,800.
scenario: connections
targets: [ws, websocket-node, pushbench]
clients: 2800
wave: 400
wave-growth: 200
wave-every: 90s
hold: 10s
duration: 20s

quick:
  wave-growth: 600
  wave-every: 5s
  hold: 3s
  duration: 5s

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
