http_server:
  address: 127.0.0.1
http_api:
  disabled: true
usage_stats:
  disabled: true
log:
  level: warn

websocket:
  # The lab's largest message, with room for an envelope.
  message_size_limit: 33554432
client:
  queue_max_size: 67108864
  recovery_max_publication_limit: 10000
channel:
  without_namespace:
    allow_subscribe_for_client: true
    allow_publish_for_client: true
    history_size: 10000
    history_ttl: 2m
    force_recovery: true
