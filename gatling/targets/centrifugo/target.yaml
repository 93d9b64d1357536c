version: Centrifugo 6.9.1
history: the last 10,000 messages of a topic, for 2 minutes
runtime:
  check: go version
  hint: install Go 1.26 or newer, and put it on PATH
install:
  command: sh install.sh
  creates: build/centrifugo
command: build/centrifugo --config config.yaml --http_server.port ${port}
env:
  # The server listens on loopback only, so this secret guards nothing.
  CENTRIFUGO_CLIENT_TOKEN_HMAC_SECRET_KEY: &secret not-for-production
url: http://127.0.0.1:${port}

ws:
  url: /connection/websocket
  centrifugo: {channel: '${topic}', hmac-secret: *secret}
publish:
  centrifugo: {channel: '${topic}'}
