ws:
  url: <<path /mqtt>>
  mqtt:
    # What a client subscribes to. ${topic} is new in each run.
    topic: bench/${topic}
    # version: 5
    # username: bench
    # password: ${env.MQTT_PASSWORD}
    # With both of these, the broker keeps messages for a client that reconnects.
    # qos: 1
    # clean-session: false

publish:
  mqtt:
    topic: bench/${topic}
    # qos: 1
    # json: {text: '${message}'}
