# yaml-language-server: $schema=../../docs/plan.schema.json
name: steady
description: The cost of keeping 100 clients up to date with small, rare messages.
scenario: broadcast
clients: 100
size: 30B
headers: browser
ping: false
duration: 40m
gc-every: [0s, 10s]
# A short poll every 2 s cannot meet the usual second.
objective:
  p99: 2500ms
cases:
  - {rate: 1/500ms, poll-interval: 500ms}
  - {rate: 1/2s, poll-interval: 500ms}
  - {rate: 1/2s, poll-interval: 2s}
  - {rate: 1/2s, poll-interval: 500ms, clients: 0, transports: ws}

quick:
  duration: 4s
  idle: 0s
  after: 0s
  gc-every: 0s

study:
  source: Appelqvist and Örnmyr, Blekinge Institute of Technology, 2017
  figures:
    - [Published, Short polling, Long polling, SSE, WebSocket]
    - ["CPU %, message and poll every 500 ms", "4.23", "3.43", "0.99", "0.91"]
    - ["CPU %, message every 2 s, poll every 500 ms", "4.11", "0.98", "0.25", "0.26"]
    - ["CPU %, message and poll every 2 s", "1.8", "1.3", "0.3", "0.3"]
    - ["kB/s sent, message and poll every 500 ms", "51.7", "67.3", "19.5", "17.1"]
    - ["kB/s sent, message every 2 s, poll every 500 ms", "49.5", "16.9", "4.9", "4.3"]
    - ["kB/s sent, message and poll every 2 s", "14.2", "16.9", "4.8", "4.2"]
  departures:
    - Clients and server share one machine here; the study used two.
    - The server is pushbench on a JVM; the study measured Node.js on hardware of its day.
    - Each message travels in a JSON envelope of about 28 bytes.
    - Its clients were browsers; ours send a browser's headers.
    - Its short poll returned the latest message only; ours misses none.
    - Its byte counts include TCP and IP headers; ours do not.
    - Its tests ran for 40 to 60 minutes; ours all run for 40.
    - Where garbage collection is requested, the interval of 10 s is our choice.
