// WebSocket with Bun's built-in publish and subscribe.
const server = Bun.serve({
  hostname: '127.0.0.1',
  port: Number(process.argv[2]),
  fetch(request) {
    const { pathname, searchParams } = new URL(request.url);
    if (!server.upgrade(request, { data: { pathname, topic: searchParams.get('topic') } })) {
      return new Response(null, { status: 426 });
    }
  },
  websocket: {
    open(socket) {
      if (socket.data.pathname === '/ws') socket.subscribe(socket.data.topic);
    },
    message(socket, message) {
      // The server's publish reaches the sender too, which the socket's own would leave out.
      if (socket.data.pathname === '/echo') socket.send(message);
      else server.publish(socket.data.topic, message);
    },
  },
});
