# yaml-language-server: $schema=../../docs/plan.schema.json
name: servers
description: Every shipped push server on one core, under one modest broadcast over WebSocket.
scenario: broadcast
transports: ws
targets: [pushbench, bun, ws, websocket-node, socket-io, graphql-ws, nchan, centrifuge, centrifugo, mosquitto, nats,
          spring-stomp, cluster]
clients: 200
rate: 50/s
size: 140B
ping: false
server-cores: 1
idle: 0s
duration: 10s
after: 0s
repeats: 3
