// WebSocket with WebSocket-Node: one send for each message and subscriber.
const http = require('node:http');
const { server: WebSocketServer } = require('websocket');

// The library's defaults of 64 KB a frame and 1 MB a message are below what plans send.
const LARGEST_MESSAGE = 16 * 1024 * 1024;

const topics = new Map();
const httpServer = http.createServer((request, response) => response.writeHead(404).end());

new WebSocketServer({
  httpServer,
  maxReceivedFrameSize: LARGEST_MESSAGE,
  maxReceivedMessageSize: LARGEST_MESSAGE,
}).on('request', (request) => {
  const { pathname, query } = request.resourceURL;
  const connection = request.accept(null, request.origin);
  if (pathname === '/echo') {
    connection.on('message', (message) => connection.send(message.utf8Data ?? message.binaryData));
    return;
  }
  connection.on('message', (message) => {
    for (const subscriber of topics.get(query.topic) ?? []) subscriber.send(message.utf8Data ?? message.binaryData);
  });
  if (pathname === '/ws') {
    const subscribers = topics.get(query.topic) ?? new Set();
    topics.set(query.topic, subscribers.add(connection));
    connection.on('close', () => {
      subscribers.delete(connection);
      if (subscribers.size === 0) topics.delete(query.topic);
    });
  }
});

httpServer.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
