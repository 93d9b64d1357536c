# yaml-language-server: $schema=../../docs/plan.schema.json
name: proxy-buffering
description: What nginx adds to each token of a streamed reply, with proxy_buffering on and off.
scenario: stream
targets: [nginx-buffered, nginx-unbuffered]
clients: 50
rate: 1/2s
tokens: 100
token-rate: 50/s
duration: 10s
warm-up: 5s
repeats: 3

quick:
  warm-up: 5s
