webtransport-datagrams:
  # The host and port are those of the server's UDP socket. ${topic} is new in each run.
  url: <<path /rooms/${topic}>>
  # The bytes of a message that fit a datagram beside the server's envelope.
  largest-message: 1100
  # For a certificate that no authority has signed, its SHA-256 in hexadecimal.
  # certificate-hash: ${env.CERTIFICATE_HASH}

# How a message gets to the server: send-on is stream, streams or datagrams.
publish:
  webtransport-datagrams:
    send-on: stream
    send: ${message}
