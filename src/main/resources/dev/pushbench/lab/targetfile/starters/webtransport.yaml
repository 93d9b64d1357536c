webtransport:
  # The host and port are those of the server's UDP socket. ${topic} is new in each run.
  url: <<path /rooms/${topic}>>
  # How the messages on the stream are told apart: lines, or length for four bytes before each.
  split: lines
  # For a server that writes on a stream that the client opens.
  # opens-stream: true
  # For a certificate that no authority has signed, its SHA-256 in hexadecimal.
  # certificate-hash: ${env.CERTIFICATE_HASH}

# How a message gets to the server: send-on is stream, streams or datagrams.
publish:
  webtransport:
    send-on: stream
    send: ${message}
