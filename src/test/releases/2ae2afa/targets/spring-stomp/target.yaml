version: STOMP over Spring's simple broker, on pushbench's servlet engine
history: kept as for every transport, but not offered to STOMP clients
url: http://127.0.0.1:${port}
command: ${pushbench} --server.port=${port} --pushbench.engine=servlet --pushbench.topic-expiry=5s
ready: /actuator/health
prometheus: /actuator/prometheus

ws:
  url: /stomp
  stomp: {destination: '/topic/${topic}'}
sockjs:
  url: /stomp/sockjs
  stomp: {destination: '/topic/${topic}'}
publish:
  stomp: {destination: '/topic/${topic}'}
