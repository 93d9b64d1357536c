# yaml-language-server: $schema=../../docs/plan.schema.json
name: bad-clients
description: What a tenth of the clients cost the others when they stall, read slowly, or drop and resume.
scenario: broadcast
transports: [ws, sse, long-poll]
clients: 500
# At 100 kB a second, a stalled client's socket buffers are full after about three seconds.
rate: 50/s
size: 2KB
ping: false
duration: 15s
repeats: 3
cases:
  - {stalled-clients: [0%, 10%]}
  - {slow-clients: 10%}
  - {dropping-clients: 10%}

quick:
  clients: 200
  duration: 5s
