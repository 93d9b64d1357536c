webtransport-streams:
  # The host and port are those of the server's UDP socket. ${topic} is new in each run.
  url: <<path /rooms/${topic}>>
  # Each stream is one message. With lines or length, a stream may hold several.
  split: none
  # For a certificate that no authority has signed, its SHA-256 in hexadecimal.
  # certificate-hash: ${env.CERTIFICATE_HASH}

# How a message gets to the server: send-on is stream, streams or datagrams.
publish:
  webtransport-streams:
    send-on: streams
    send: ${message}
