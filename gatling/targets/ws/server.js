// WebSocket with ws, and SSE and both polls with Node's own http: one send for each message and subscriber.
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { WebSocket, WebSocketServer } = require('ws');

const HISTORY = 10_000;
const LONG_POLL_MILLIS = 25_000;
const EXPIRY_MILLIS = 150_000;

class Topic {
  sockets = new Set();
  streams = new Set();
  parked = new Set();
  history = new Map();
  head = 0;
  usedAt = Date.now();

  publish(message) {
    this.usedAt = Date.now();
    this.history.set(++this.head, message);
    this.history.delete(this.head - HISTORY);
    if (this.sockets.size > 0) {
      const bytes = Buffer.from(message);
      for (const socket of this.sockets) {
        if (socket.readyState === WebSocket.OPEN) socket.send(bytes, { binary: false });
      }
    }
    if (this.streams.size > 0) {
      const bytes = Buffer.from(event(this.head, message));
      for (const stream of this.streams) stream.write(bytes);
    }
    for (const answer of this.parked) answer();
  }

  after(cursor) {
    const missed = Math.max(0, this.head - this.history.size - cursor);
    const messages = [];
    for (let id = cursor + missed + 1; id <= this.head; id++) messages.push(this.history.get(id));
    return { cursor: this.head, missed: missed || undefined, messages };
  }
}

const topics = new Map();

function topicOf(url) {
  const name = url.searchParams.get('topic');
  if (!topics.has(name)) topics.set(name, new Topic());
  const topic = topics.get(name);
  topic.usedAt = Date.now();
  return topic;
}

setInterval(() => {
  for (const [name, topic] of topics) {
    if (topic.sockets.size + topic.streams.size === 0 && Date.now() - topic.usedAt > EXPIRY_MILLIS) topics.delete(name);
  }
}, 10_000);

function event(id, message) {
  return `id:${id}\ndata:${message.replace(/\r\n?|\n/g, '\ndata:')}\n\n`;
}

function cursorOf(value, topic) {
  return /^\d+$/.test(value) ? Math.min(Number(value), topic.head) : topic.head;
}

function stream(request, response, topic) {
  const cursor = cursorOf(request.headers['last-event-id'], topic);
  const { missed = 0, messages } = topic.after(cursor);
  response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' });
  response.write(missed ? event(cursor + missed, JSON.stringify({ missed })) : `id:${cursor}\n\n`);
  messages.forEach((message, i) => response.write(event(cursor + missed + i + 1, message)));
  topic.streams.add(response);
  response.on('close', () => topic.streams.delete(response));
}

function poll(response, topic, after, waits) {
  const cursor = cursorOf(after, topic);
  let timer;
  const unpark = () => {
    clearTimeout(timer);
    topic.parked.delete(answer);
  };
  const answer = () => {
    unpark();
    response.setHeader('Content-Type', 'application/json').setHeader('Cache-Control', 'no-store');
    response.end(JSON.stringify(topic.after(cursor)));
  };
  if (!waits || after === null || cursor < topic.head) return answer();
  timer = setTimeout(answer, LONG_POLL_MILLIS);
  topic.parked.add(answer);
  response.on('close', unpark);
}

async function route(request, response) {
  const url = new URL(request.url, 'http://localhost');
  switch (url.pathname) {
    case '/sse':
      return stream(request, response, topicOf(url));
    case '/long-poll':
    case '/poll':
      return poll(response, topicOf(url), url.searchParams.get('after'), url.pathname === '/long-poll');
    case '/publish':
      topicOf(url).publish(await text(request));
      return response.writeHead(204).end();
    case '/echo':
      return response.end(await text(request));
    default:
      return response.writeHead(404).end();
  }
}

const server = http.createServer((request, response) => route(request, response).catch(() => response.destroy()));
// The default of 5 s would close a connection just as a slow publisher or poller uses it again.
server.keepAliveTimeout = EXPIRY_MILLIS;

new WebSocketServer({ server }).on('connection', (socket, request) => {
  const url = new URL(request.url, 'http://localhost');
  // A client that leaves abruptly is no reason to stop.
  socket.on('error', () => {});
  if (url.pathname === '/echo') {
    socket.on('message', (data, binary) => socket.send(data, { binary }));
    return;
  }
  socket.on('message', (data) => topicOf(url).publish(data.toString()));
  if (url.pathname === '/ws') {
    const { sockets } = topicOf(url);
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  }
});

server.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
