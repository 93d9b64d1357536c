sockjs:
  url: <<path /ws>>
  stomp:
    # What a client subscribes to. ${topic} is new in each run.
    destination: /topic/${topic}
    # A broker may need its virtual host and a login.
    # host: /
    # headers: {login: guest, passcode: '${env.PASSCODE}'}

# Where a message is sent. For a Spring controller, write its /app destination and its JSON.
publish:
  stomp:
    destination: /topic/${topic}
    # json: {text: '${message}'}
