# Measure it with --scenario stream. These are the keys for OpenAI's chat format.
stream:
  url: <<path /v1/chat/completions>>
  # Name your model. ${message} is a prompt that is new in each request; you may send your own in its place.
  json: {model: pushbench, stream: true, messages: [{role: user, content: '${message}'}]}
  # Where an event holds a token, and what marks the last event. A reply that ends before that is truncated.
  token: {from-json: choices.0.delta.content}
  done: '\[DONE\]'
  # To measure a gateway alone, let the lab be its model: give it http://127.0.0.1:9000 as its upstream.
  # source-port: 9000
