version: Centrifuge 0.40.1
history: none
runtime:
  check: go version
  hint: install Go 1.26 or newer, and put it on PATH
install:
  command: go build -buildvcs=false -o build/server.exe .
  creates: build/server.exe
command: build/server.exe ${port}
url: http://127.0.0.1:${port}

# A frame may hold several lines of JSON. A line with an empty object is a ping.
ws:
  url: /connection/websocket
  open:
    - &connect {send: {id: 1, connect: {}}, expect: '"connect":'}
    - {send: {id: 2, subscribe: {channel: '${topic}'}}, expect: '"subscribe":'}
  replies:
    - {expect: '(?m)^\{\}$', send: '{}'}
publish:
  ws:
    open: [*connect]
    send: {id: 3, publish: {channel: '${topic}', data: '${message}'}}
    success: '"publish":'
    failure: '"error":'
echo:
  ws:
    open: [*connect]
    send: {id: 3, rpc: {data: '${message}'}}
