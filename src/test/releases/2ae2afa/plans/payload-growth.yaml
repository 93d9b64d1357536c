# yaml-language-server: $schema=../../docs/plan.schema.json
name: payload-growth
description: 100 clients each have one message a second echoed, growing by 2 KB from 2 KB to 1 MB.
scenario: echo
targets: [ws, websocket-node, pushbench]
clients: 100
rate: 1/s
size: 2KB
grow-by: 2KB
duration: 512s

quick:
  grow-by: 73KB
  duration: 15s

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
    - The clients' sends are spread evenly over each second.
