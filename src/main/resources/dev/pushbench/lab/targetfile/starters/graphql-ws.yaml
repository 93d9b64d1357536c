ws:
  url: <<path /graphql>>
  graphql-ws:
    # What a client subscribes to. ${topic} is new in each run.
    query: 'subscription ($topic: String!) { message(topic: $topic) }'
    variables: {topic: '${topic}'}
    # connection-params: {authorization: 'Bearer ${env.TOKEN}'}

# The mutation that sends a message to those subscribers.
publish:
  graphql-ws:
    query: 'mutation ($topic: String!, $message: String!) { publish(topic: $topic, message: $message) }'
    variables: {topic: '${topic}', message: '${message}'}
