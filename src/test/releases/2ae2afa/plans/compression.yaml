# yaml-language-server: $schema=../../docs/plan.schema.json
name: compression
description: The bytes that permessage-deflate saves on JSON, and the CPU and memory that it takes.
scenario: broadcast
transports: ws
compression: ["off", message, stream]
payload: json
size: [200B, 1KB, 8KB]
clients: 200
rate: 10/s
ping: false
duration: 20s
repeats: 3

quick:
  size: [200B, 8KB]
