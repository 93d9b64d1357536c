version: nginx with Nchan
history: the last 10,000 messages of a topic, for 2 minutes
runtime:
  check: sh nginx.sh --version
  hint: install nginx and its Nchan module ('apt install nginx libnginx-mod-nchan'), or set NCHAN_MODULE to ngx_nchan_module.so
command: sh nginx.sh ${port} ${scratch}
url: http://127.0.0.1:${port}

ws:
  url: /pubsub/${topic}
  # This subprotocol puts an id before each message, from which a client can resume.
  subprotocol: ws+meta.nchan
  cursor: {from-pattern: '^id: (.+)', to-query: last_event_id}
sse: /sub/${topic}
long-poll:
  url: /sub/${topic}
  cursor:
    - {from-header: Last-Modified, to-header: If-Modified-Since}
    - {from-header: Etag, to-header: If-None-Match}
publish:
  ws: /pub/${topic}
  http: /pub/${topic}
