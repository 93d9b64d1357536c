url: http://127.0.0.1:${port}
command: java -jar target/ticker.jar --server.address=127.0.0.1 --server.port=${port}
sse: /prices/${topic}
publish:
  http: /prices/${topic}
