ws:
  url: <<path /connection/websocket>>
  centrifugo:
    # What a client subscribes to. ${topic} is new in each run. Put a namespace before it, as in chat:${topic}.
    channel: ${topic}
    # The server's hmac_secret_key, with which the lab signs a token for each client. Or give a ready one as token.
    # hmac-secret: ${env.CENTRIFUGO_SECRET}

publish:
  # This needs allow_publish_for_client on the server.
  centrifugo:
    channel: ${topic}
  # Or publish as a backend does.
  # http:
  #   url: /api/publish
  #   headers: {X-API-Key: '${env.CENTRIFUGO_API_KEY}'}
  #   json: {channel: '${topic}', data: {text: '${message}'}}
  #   failure: '"error"'
