version: Bun.serve
history: none
runtime:
  check: bun --version
  hint: install Bun, for instance with 'npm install --global bun', and put it on PATH
command: bun --no-install server.js ${port}
url: http://127.0.0.1:${port}

ws: /ws?topic=${topic}
publish:
  ws: /publish?topic=${topic}
echo:
  ws: /echo
