ws:
  url: <<path /socket>>
  # What a client says and awaits before messages flow. ${topic} is new in each run.
  # open:
  #   - send: {op: join, room: '${topic}'}
  #   - expect: '"joined"'
  # Answers to the server's own pings.
  # replies:
  #   - {expect: '^ping$', send: pong}

# How a message gets to the server. ${message} must stand once, as in {op: say, text: '${message}'}.
publish:
  ws:
    send: ${message}
