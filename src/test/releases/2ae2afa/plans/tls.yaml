# yaml-language-server: $schema=../../docs/plan.schema.json
name: tls
description: What TLS adds to each transport, for each connection and for each message.
scenario: broadcast
tls: [false, true]
clients: 500
rate: 10/s
size: 300B
# Slow enough that handshakes do not queue, so that their time is their own.
connect-rate: 50/s
ping: false
duration: 20s
repeats: 3

quick:
  clients: 200
