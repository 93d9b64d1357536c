poll:
  # Put ${topic}, which is new in each run, where the route names a channel.
  url: <<path /poll/${topic}>>
  # Where a reply says how far the client has read, and how the client sends that back.
  cursor: {from-json: next, to-query: since}

# How a message gets to the server. Write your own route and body; ${message} must stand once.
publish:
  http:
    url: /publish/${topic}
    # json: {text: '${message}'}
