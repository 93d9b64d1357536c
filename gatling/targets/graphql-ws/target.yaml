version: graphql-ws 6.5.0
history: none
runtime:
  check: node --version
  hint: install Node.js 20 or newer with npm, and put both on PATH
install:
  command: npm ci --ignore-scripts --no-audit --no-fund
  creates: node_modules/.package-lock.json
command: node server.js ${port}
url: http://127.0.0.1:${port}

ws:
  url: /graphql
  graphql-ws:
    query: 'subscription ($topic: String!) { message(topic: $topic) }'
    variables: {topic: '${topic}'}
publish:
  graphql-ws:
    query: 'mutation ($topic: String!, $message: String!) { publish(topic: $topic, message: $message) }'
    variables: {topic: '${topic}', message: '${message}'}
echo:
  graphql-ws:
    query: 'query ($message: String!) { echo(message: $message) }'
    variables: {message: '${message}'}
