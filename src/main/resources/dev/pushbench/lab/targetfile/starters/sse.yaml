sse:
  # Put ${topic}, which is new in each run, where the route names a channel.
  url: <<path /events/${topic}>>
  # For a server that sends no headers before its first event, as Spring WebFlux does.
  # answers-at-once: false

# How a message gets to the server. Write your own route and body; ${message} must stand once.
publish:
  http:
    url: /publish/${topic}
    # json: {text: '${message}'}
