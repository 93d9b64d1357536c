// A real Socket.IO server, in each of whose namespaces something particular happens. Its pings come often.
const http = require('node:http');
const { Server } = require('socket.io');

const httpServer = http.createServer();
const io = new Server(httpServer, { connectionStateRecovery: {}, pingInterval: 200, maxHttpBufferSize: 1000 });
const isProbe = (message) => message.includes('~VVV');

// The fifth message of each room goes its own way.
function rooms(name, fifth, encode = (message) => message) {
  const counts = new Map();
  io.of(name).on('connection', (socket) => {
    socket.on('join', (room) => socket.join(room));
    socket.on('publish', (room, message, acknowledge) => {
      if (!isProbe(message)) counts.set(room, (counts.get(room) ?? 0) + 1);
      if (!isProbe(message) && counts.get(room) === 5) {
        const [id] = socket.nsp.adapter.rooms.get(room);
        fifth(socket.nsp.to(room), socket.nsp.sockets.get(id), encode(message));
      } else {
        socket.nsp.to(room).emit('message', encode(message));
      }
      acknowledge?.();
    });
  });
}

rooms('/lossy', (room, victim, message) => room.except(victim.id).emit('message', message));
rooms('/binary', (room, victim, message) => room.emit('message', message), Buffer.from);
rooms('/cutting', (room, victim, message) => {
  victim.conn.close();
  room.emit('message', message);
});

// A feed of prices that leaves out every tenth, among events that have a sequence of their own.
let sequence = 0;
const feed = io.of('/feed');
setInterval(() => {
  if (++sequence % 10) feed.emit('price', { sequence }, 'more');
  feed.emit('noise', { sequence: 1 });
}, 20);

io.of('/private').use((socket, next) => next(new Error(`who is ${socket.handshake.auth.token}?`)));

httpServer.listen(Number(process.argv[2]), '127.0.0.1');
