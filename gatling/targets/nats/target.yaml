version: NATS
history: none
runtime:
  check: sh nats.sh --version
  hint: install nats-server 2.2 or newer ('apt install nats-server'), and put it on PATH
command: sh nats.sh -c nats.conf
env:
  WEBSOCKET_PORT: ${port}
url: http://127.0.0.1:${port}

ws:
  url: /
  nats: {subject: 'bench.${topic}'}
publish:
  nats: {subject: 'bench.${topic}'}
