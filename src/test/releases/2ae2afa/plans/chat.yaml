# yaml-language-server: $schema=../../docs/plan.schema.json
name: chat
description: One room in which every client sends 31 characters every 3 s and gets all messages.
scenario: chat
transports: [ws, sse, long-poll]
clients: [1, 50..500 step 50]
rate: 1/3s
size: 31B
duration: 30s
idle: 5s
after: 2s
repeats: 10
fresh-server: true

quick:
  clients: [1, 100, 500]
  idle: 1s
  after: 500ms

study:
  source: "Master's thesis on real-time web transports, University of Oslo, 2015"
  figures:
    - [Published, WebSocket, SSE, Long polling]
    - [Idle round trip, 1.4 ms, 3.1 ms, 3.1 ms]
    - [CPU saturates at, 350 clients, 350 clients, 150 clients]
    - [Latency at 500 clients, "5,961 ms", "5,947 ms", 716 ms]
  departures:
    - Clients and server share one machine here; the study used two.
    - The server is pushbench on a JVM; the study measured Node.js on hardware of its day.
    - Each message travels in a JSON envelope of about 28 bytes.
    - A fresh server is warmed up before it is measured.
