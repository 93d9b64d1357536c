version: WebSocket-Node 1.0.35
history: none
runtime:
  check: node --version
  hint: install Node.js 20 or newer with npm, and put both on PATH
install:
  command: npm ci --ignore-scripts --no-audit --no-fund
  creates: node_modules/.package-lock.json
command: node server.js ${port}
url: http://127.0.0.1:${port}

ws: /ws?topic=${topic}
publish:
  ws: /publish?topic=${topic}
echo:
  ws: /echo
