long-poll:
  # Put ${topic}, which is new in each run, where the route names a channel.
  url: <<path /wait/${topic}>>
  # Where a reply says how far the client has read, and how the client sends that back.
  # Without it, what is published between two polls is lost.
  # cursor: {from-json: next, to-query: since}
  # Statuses that mean "nothing new", besides 204, 304 and 408.
  # empty-status: [503]

# How a message gets to the server. Write your own route and body; ${message} must stand once.
publish:
  http:
    url: /publish/${topic}
    # json: {text: '${message}'}
