# yaml-language-server: $schema=../../docs/plan.schema.json
name: overhead
description: Bytes on the wire per message, as the payload grows from 30 to 5,000 bytes.
scenario: broadcast
clients: 100
rate: 1/500ms
poll-interval: 500ms
size: [30B, 100B, 250B, 500B, 1000B, 2500B, 5000B]
headers: browser
ping: false
duration: 30s
repeats: 3

quick:
  size: [30B, 500B, 5000B]
  idle: 0s
  after: 0s

study:
  source: Appelqvist and Örnmyr, Blekinge Institute of Technology, 2017
  figures:
    - [Expected by the study, 30 bytes, "5,000 bytes"]
    - [Long polling's traffic over SSE's, 13 times, 1.1 times]
  departures:
    - Each message travels in a JSON envelope of about 28 bytes.
    - Its clients were browsers, with about 280 bytes of request headers and 191 of response headers for each poll.
    - Its short poll returned the latest message only; ours misses none.
    - The sizes between the two ends are our choice.
