# Measure it with --scenario listen, which publishes nothing. For a WebSocket, write ws for sse.
sse: <<path /events>>

# How to read the server's own messages. With no sequence, clients are only compared with each other.
events:
  # A number that counts by one.
  sequence: {from-json: seq}
  # Where each key has a count of its own.
  # key: {from-json: symbol}
  # Epoch milliseconds or ISO 8601, for latency.
  # time: {from-json: sent}
