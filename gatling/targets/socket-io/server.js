// Socket.IO with a room for each topic, and its in-memory adapter.
const http = require('node:http');
const { Server } = require('socket.io');

const httpServer = http.createServer();
// The default of 1 MB a message is below what plans send.
const io = new Server(httpServer, { serveClient: false, maxHttpBufferSize: 17 * 1024 * 1024 });

function serve(socket) {
  if (socket.handshake.auth.room) socket.join(socket.handshake.auth.room);
  socket.on('join', (room, acknowledge) => {
    socket.join(room);
    acknowledge?.();
  });
  socket.on('publish', (room, message, acknowledge) => {
    socket.nsp.to(room).emit('message', message);
    acknowledge?.();
  });
  socket.on('echo', (message) => socket.emit('echo', message));
}

// The main namespace is open to all, and this one to clients that give a name.
io.on('connection', serve);
io.of('/rooms')
  .use((socket, next) => next(socket.handshake.auth.name ? undefined : new Error('auth needs a name')))
  .on('connection', serve);

httpServer.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
