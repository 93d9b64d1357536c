version: Socket.IO 4.8.4
history: none
runtime:
  check: node --version
  hint: install Node.js 20 or newer with npm, and put both on PATH
install:
  command: npm ci --ignore-scripts --no-audit --no-fund
  creates: node_modules/.package-lock.json
command: node server.js ${port}
url: http://127.0.0.1:${port}

# Packets start with a number: 0 opens, 2 and 3 are ping and pong, 40 connects, 42 is an event and 44 a refusal.
ws:
  url: /socket.io/?EIO=4&transport=websocket
  open:
    - expect: '^0'
    - send: '40{"room":"${topic}"}'
    - expect: '^40'
  replies:
    - {expect: '^2$', send: '3'}
  error: '^44'
publish:
  ws:
    open: &outside-rooms
      - expect: '^0'
      - send: '40'
      - expect: '^40'
    send: '42["publish","${topic}","${message}"]'
echo:
  ws:
    open: *outside-rooms
    send: '42["echo","${message}"]'
