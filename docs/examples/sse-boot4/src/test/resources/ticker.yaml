# A test that starts the service on a free port gives its own address in place of this one.
url: http://127.0.0.1:8080
sse: /prices/${topic}
publish:
  http: /prices/${topic}
