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
gap: '"notice":\s*"gap"(?:[^}]*"missed":\s*(\d+))?'
publish:
  ws: /topics/${topic}/ws?receive=false
  http:
    url: /topics/${topic}/messages
    idempotency-header: Idempotency-Key
echo:
  ws: /echo/ws
  http: /echo
