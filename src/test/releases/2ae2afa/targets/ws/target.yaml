version: ws 8.23.4
history: the last 10,000 messages of a topic, for SSE and polls; none for WebSocket
runtime:
  check: node --version
  hint: install Node.js 20 or newer with npm, and put both on PATH
install:
  command: npm ci --ignore-scripts --no-audit --no-fund
  creates: node_modules/.package-lock.json
command: node server.js ${port}
url: http://127.0.0.1:${port}

ws: /ws?topic=${topic}
sse: /sse?topic=${topic}
long-poll:
  url: /long-poll?topic=${topic}
  cursor: {from-json: cursor, to-query: after}
  answers-at-once: true
poll:
  url: /poll?topic=${topic}
  cursor: {from-json: cursor, to-query: after}
gap: '"missed":(\d+)'
publish:
  ws: /publish?topic=${topic}
  http: /publish?topic=${topic}
echo:
  ws: /echo
  http: /echo
