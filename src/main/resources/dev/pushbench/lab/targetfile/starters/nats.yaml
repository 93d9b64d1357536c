ws:
  url: <<path />>
  nats:
    # What a client subscribes to. ${topic} is new in each run.
    subject: bench.${topic}
    # A login is a user with a password, a token, or a bearer jwt.
    # user: bench
    # password: ${env.NATS_PASSWORD}

publish:
  nats:
    subject: bench.${topic}
    # Has the server answer each message with +OK.
    # acknowledged: true
    # json: {text: '${message}'}
