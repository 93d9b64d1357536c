ws:
  # The path of Socket.IO itself. A namespace is no part of it.
  url: <<path /socket.io/>>
  socket-io: &session
    namespace: /
    # auth: {token: '${env.TOKEN}'}
    # The event with which a client joins a room. ${topic} is new in each run.
    subscribe: [join, '${topic}']
    # The name of the events that carry messages; any event if it is left out.
    # event: message
    # Start by polling and then move to the WebSocket, as Socket.IO's own client does.
    # upgrade: true

# Remove this if the server allows only WebSockets.
long-poll:
  url: <<path /socket.io/>>
  socket-io: *session

# The event that sends a message to the room.
publish:
  socket-io:
    emit: [publish, '${topic}', '${message}']
    # If the server's handler calls its callback:
    # acknowledged: true
