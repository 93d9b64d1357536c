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

ws:
  url: /socket.io/
  socket-io: &rooms
    namespace: /rooms
    auth: {name: 'client-${client}'}
    subscribe: [join, '${topic}']
    acknowledged: true
    event: message
    # As Socket.IO's own client does unless it is told otherwise.
    upgrade: true
long-poll:
  url: /socket.io/
  socket-io: *rooms
publish:
  socket-io:
    emit: [publish, '${topic}', '${message}']
    acknowledged: true
echo:
  socket-io:
    emit: [echo, '${message}']
