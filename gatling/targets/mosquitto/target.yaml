version: Mosquitto
history: none, as sessions are clean
runtime:
  check: sh mosquitto.sh --version
  hint: install Mosquitto 2 with WebSocket support ('apt install mosquitto'), and put it on PATH
command: sh mosquitto.sh ${port} ${port.mqtt} ${scratch}
url: http://127.0.0.1:${port}

ws:
  url: /mqtt
  mqtt: {topic: 'bench/${topic}', version: 5}
publish:
  mqtt: {topic: 'bench/${topic}'}
