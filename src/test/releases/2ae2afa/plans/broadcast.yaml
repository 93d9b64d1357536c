# yaml-language-server: $schema=../../docs/plan.schema.json
name: broadcast
description: A backend sends 5,000 messages, one every 5 ms, and every client gets each one.
scenario: broadcast
transports: [ws, sse, long-poll]
clients: [1, 50..500 step 50]
rate: 200/s
size: 140B
duration: 25s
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
    - [CPU saturates at, 350 clients, 250 clients, 50 clients]
    - [Ping at 200 clients, 3.1 ms, 10.7 ms, 101 ms]
    - [Ping at 500 clients, 796 ms, "1,859 ms", 372 ms]
    - [Memory after 500 clients, "1,511 MB", "1,287 MB", 98 MB]
  departures:
    - Clients and server share one machine here; the study used two.
    - The server is pushbench on a JVM; the study measured Node.js on hardware of its day.
    - Each message travels in a JSON envelope of about 28 bytes.
    - A fresh server is warmed up before it is measured.
