// Socket.IO with a room for each topic, and its in-memory adapter.
const http = require('node:http');
const { Server } = require('socket.io');

const httpServer = http.createServer();
// The default of 1 MB a message is below what plans send.
const io = new Server(httpServer, { serveClient: false, maxHttpBufferSize: 17 * 1024 * 1024 });

io.on('connection', (socket) => {
  if (socket.handshake.auth.room) socket.join(socket.handshake.auth.room);
  socket.on('publish', (room, message) => io.to(room).emit('message', message));
  socket.on('echo', (message) => socket.emit('echo', message));
});

httpServer.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
