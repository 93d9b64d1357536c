# yaml-language-server: $schema=../../docs/plan.schema.json
name: iot
description: Devices publish four messages a second, each to a topic of its own with one subscriber, who may answer.
scenario: iot
transports: ws
targets: [pushbench, cluster]
clients: 200..1400 step 200
rate: 4/s
size: 100B
answers: [false, true]
duration: 5m
objective:
  mean: 1s

quick:
  clients: [200, 1400]
  duration: 5s

study:
  source: Karadogan, KTH Royal Institute of Technology, 2013
  figures:
    - [Published, One server, Two servers with Redis and HAProxy]
    - [Fell behind at, 800 publishers, "1,600 publishers"]
  departures:
    - Clients and server share one machine here; the study used two.
    - The server is pushbench on a JVM; the study measured Node.js on hardware of its day.
    - Each message travels in a JSON envelope of about 28 bytes.
    - The study left subscribers that answer as future work.
    - The message size of 100 bytes is that of the study's gateway tests.
    - The two nodes, HAProxy and Redis share the cores that the one node has to itself.
