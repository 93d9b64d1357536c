# pushbench's own protocol, in the terms of any other target.
ws:
  url: /topics/${topic}/ws
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
sse: /topics/${topic}/sse
long-poll:
  url: /topics/${topic}/long-poll
  cursor: {from-json: cursor, to-query: after}
  answers-at-once: true
poll:
  url: /topics/${topic}/poll
  cursor: {from-json: cursor, to-query: after}
  most-messages: 1000
  most-bytes: 1048576
webrtc:
  url: /topics/${topic}/webrtc
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
webtransport:
  url: /topics/${topic}/webtransport
  discovery: /webtransport
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
webtransport-streams:
  url: /topics/${topic}/webtransport?delivery=streams
  discovery: /webtransport
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
  split: lines
webtransport-datagrams:
  url: /topics/${topic}/webtransport?delivery=datagrams
  discovery: /webtransport
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
  error: '"notice":"too-large"'
gap: '"notice":\s*"gap"(?:[^}]*"missed":\s*(\d+))?'
publish:
  ws: /topics/${topic}/ws?receive=false
  http:
    url: /topics/${topic}/messages
    idempotency-header: Idempotency-Key
  webtransport: {url: '/topics/${topic}/webtransport?receive=false', send: {data: '${message}'}}
  webtransport-streams: {url: '/topics/${topic}/webtransport?receive=false', send: {data: '${message}'}}
  webtransport-datagrams: {url: '/topics/${topic}/webtransport?receive=false', send: {data: '${message}'}}
echo:
  ws: /echo/ws
  http: /echo
  webtransport: {url: /echo/webtransport, split: length}
  webtransport-streams: {url: /echo/webtransport, split: none}
  webtransport-datagrams: /echo/webtransport
