// graphql-ws over ws, with a subscription for each topic. Each result is executed and sent for each subscriber.
const { EventEmitter, on } = require('node:events');
const { buildSchema } = require('graphql');
const { useServer } = require('graphql-ws/use/ws');
const { WebSocketServer } = require('ws');

const schema = buildSchema(`
  type Query { echo(message: String!): String! }
  type Mutation { publish(topic: String!, message: String!): Boolean! }
  type Subscription { message(topic: String!): String! }
`);

const topics = new EventEmitter().setMaxListeners(0);
const eventOf = (topic) => `topic ${topic}`;

const field = schema.getSubscriptionType().getFields().message;
field.subscribe = (_, { topic }) => on(topics, eventOf(topic));
field.resolve = ([message]) => message;

const roots = {
  query: { echo: ({ message }) => message },
  mutation: {
    publish({ topic, message }) {
      topics.emit(eventOf(topic), message);
      return true;
    },
  },
};

useServer({ schema, roots }, new WebSocketServer({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096, path: '/graphql' }));
