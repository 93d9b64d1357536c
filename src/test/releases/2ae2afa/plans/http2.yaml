# yaml-language-server: $schema=../../docs/plan.schema.json
name: http2
description: SSE and both polls over HTTP/1.1 and HTTP/2, with and without TLS, for clients that also publish.
scenario: rooms
transports: [sse, long-poll, poll]
http2: [false, true]
tls: [false, true]
# Polls over HTTP/2 always go through WebFlux, so on equal terms the others do too.
server-jvm: -Xmx1g -Dpushbench.poll-shortcut=false
clients: 200
headers: browser
connect-rate: 50/s
duration: 20s
repeats: 3

quick:
  clients: 100
