scenario: chat
clients: [1,000, 2k]
rate: {from: 1, to: 8, step: x2}
objective: {p99: 1s, loss: 1%}
cases:
  - size: 1KB
  - targets: a/b.yaml
quick: {duration: 2s}
