openapi: 3.1.0
info:
  title: pushbench
  version: "1"
  description: >-
    Publish text to a topic, and receive it over WebSocket, server-sent events, long polling, short polling, a WebRTC
    data channel or WebTransport. After its cursor a subscriber gets each message once and in order, or a gap notice in
    its place, unless it chooses a way of delivery that promises less.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: .
security: [{}, {bearer: []}, {query: []}]

paths:
  /topics/{topic}/messages:
    post:
      operationId: publish
      summary: Publish a message
      parameters:
        - $ref: "#/components/parameters/topic"
        - name: Idempotency-Key
          in: header
          description: A later request with the same key gets the first one's id, and publishes nothing.
          schema: {type: string, pattern: "^[ -~]+$", maxLength: 255, examples: [order-17]}
      requestBody:
        description: Any UTF-8 text of up to pushbench.max-message-size. Its content type is ignored.
        content:
          text/plain: {schema: {type: string}}
      responses:
        "200":
          description: The message is in the log.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Busy"}

  /topics/{topic}/ws:
    get:
      operationId: subscribeByWebSocket
      summary: Subscribe and publish over a WebSocket
      description: Each text frame holds a Message or a Notice, and `ready` is first. Text that the client sends is published.
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/ack"
        - $ref: "#/components/parameters/receive"
      responses:
        "101": {description: The connection is now a WebSocket.}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "426": {$ref: "#/components/responses/WrongVersion"}
        "503": {$ref: "#/components/responses/Busy"}

  /topics/{topic}/sse:
    get:
      operationId: subscribeByEvents
      summary: Subscribe to server-sent events
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - name: Last-Event-ID
          in: header
          description: Overrides `after`.
          schema: {$ref: "#/components/schemas/Cursor"}
      responses:
        "200":
          description: >-
            An unnamed event holds a Message, and one named `ready` or `gap` a Notice. A full service sends one `busy`
            event that holds a Problem, and ends the stream.
          content:
            text/event-stream: {schema: {type: string}}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}

  /topics/{topic}/long-poll:
    get:
      operationId: longPoll
      summary: Wait for what follows a cursor
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
        - name: timeout
          in: query
          description: Seconds after which the reply comes empty.
          schema: {type: integer, minimum: 0, maximum: 120, default: 25}
      responses: &pollResponses
        "200":
          description: The messages after the cursor. A gap lies before them.
          content:
            application/json:
              schema:
                type: object
                required: [cursor, messages]
                properties:
                  cursor: {$ref: "#/components/schemas/Cursor"}
                  messages: {type: array, items: {$ref: "#/components/schemas/Message"}}
                  gap: {$ref: "#/components/schemas/Notice"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "503": {$ref: "#/components/responses/Busy"}

  /topics/{topic}/poll:
    get:
      operationId: poll
      summary: Read what follows a cursor, without waiting
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses: *pollResponses

  /topics/{topic}/webrtc:
    post:
      operationId: subscribeByWebRtc
      summary: Subscribe and publish over a WebRTC data channel
      description: The client's data channel works like the topic's WebSocket.
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/ack"
        - $ref: "#/components/parameters/receive"
      requestBody:
        required: true
        description: An offer of up to 64 KB, with one data channel and no media.
        content:
          application/sdp: {schema: {type: string}}
      responses:
        "201":
          description: The answer, with all the service's candidates.
          headers:
            Location: {description: The session's path., schema: {type: string}}
          content:
            application/sdp: {schema: {type: string}}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/BadInput"}
        "501": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Busy"}

  /topics/{topic}/webrtc/{session}:
    delete:
      operationId: endWebRtcSession
      summary: End a WebRTC session
      parameters:
        - $ref: "#/components/parameters/topic"
        - {name: session, in: path, required: true, description: From the answer's Location., schema: {type: string}}
      responses:
        "204": {description: The session has ended.}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "404": {$ref: "#/components/responses/Gone"}
        "501": {$ref: "#/components/responses/Unavailable"}

  /webtransport:
    get:
      operationId: findWebTransport
      summary: Learn where WebTransport listens, and its certificate
      description: >-
        Sessions are opened over HTTP/3 with CONNECT, which OpenAPI cannot describe. Add `/topics/{topic}/webtransport` or
        `/echo/webtransport` to the URL. A topic takes `after`, `ack` and `receive` as its WebSocket does, and `delivery`,
        which is `stream`, `streams` or `datagrams`.
      responses:
        "200":
          description: Ask again before each connection, since a self-signed certificate is renewed.
          content:
            application/json:
              schema:
                type: object
                required: [url, port, certificateHash, selfSigned, congestionControl]
                properties:
                  url: {type: string, examples: ["https://127.0.0.1:8080"]}
                  port: {type: integer, description: The UDP port.}
                  certificateHash: {type: string, pattern: "^[0-9a-f]{64}$", description: The certificate's SHA-256.}
                  selfSigned: {type: boolean, description: Whether a browser must be given the hash.}
                  congestionControl: {type: string, enum: [cubic, reno, bbr]}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "501": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Busy"}

  /topics/{topic}/sockjs/info:
    get:
      operationId: subscribeBySockJs
      summary: Subscribe and publish over SockJS, on the servlet engine
      description: A SockJS client asks this first. Give it the URL without `/info`; its session works like the topic's WebSocket.
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/ack"
        - $ref: "#/components/parameters/receive"
      responses: &sockJsResponses
        "200":
          description: The transports that SockJS may use.
          content:
            application/json: {}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "501": {$ref: "#/components/responses/Unavailable"}

  /stomp:
    get:
      operationId: connectByStomp
      summary: Subscribe and publish by STOMP, on the servlet engine
      description: A destination is `/topic/` and a topic's name. Each MESSAGE holds a Message.
      responses:
        "101": {description: The connection is now a WebSocket.}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "426": {$ref: "#/components/responses/WrongVersion"}
        "501": {$ref: "#/components/responses/Unavailable"}

  /stomp/sockjs/info:
    get:
      operationId: connectByStompOverSockJs
      summary: STOMP over SockJS, on the servlet engine
      responses: *sockJsResponses

  /echo:
    post:
      operationId: echo
      summary: Get the body back, to time a round trip
      requestBody:
        content:
          application/octet-stream: {}
      responses:
        "200":
          description: The request's body.
          content:
            application/octet-stream: {}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "413": {$ref: "#/components/responses/TooLarge"}

  /echo/ws:
    get:
      operationId: echoByWebSocket
      summary: Get each text or binary message back over a WebSocket
      responses:
        "101": {description: The connection is now a WebSocket.}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "426": {$ref: "#/components/responses/WrongVersion"}

  /actuator/health:
    get:
      operationId: health
      summary: Ask whether the service is up
      security: []
      responses:
        "200":
          description: It is up.
          content: &health {application/vnd.spring-boot.actuator.v3+json: {}, application/json: {}}
        "403": {$ref: "#/components/responses/WrongOrigin"}
        "503": {description: It cannot use its Redis., content: *health}

  /actuator/prometheus:
    get:
      operationId: meters
      summary: Read all meters
      responses:
        "200": {description: Prometheus's text format., content: {text/plain: {}}}
        "401": {$ref: "#/components/responses/WrongToken"}
        "403": {$ref: "#/components/responses/WrongOrigin"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: Needed where pushbench.token is set.}
    query: {type: apiKey, in: query, name: token, description: The same token for clients that cannot set a header.}

  parameters:
    topic:
      name: topic
      in: path
      required: true
      description: A topic exists from its first use.
      schema: {type: string, pattern: "^[A-Za-z0-9_-][A-Za-z0-9._-]*$", maxLength: 128, examples: [news]}
    after:
      name: after
      in: query
      description: >-
        A cursor, or `start` for the oldest message retained. Without it delivery begins with the next publish, and
        either poll answers at once with the head as its cursor.
      schema: {type: string, pattern: "^(start|[a-z0-9]+-[0-9]{1,18})$", examples: [start, 7qv20mxa-8]}
    limit:
      name: limit
      in: query
      description: Most messages in a reply, which also ends after the message that takes it past 1 MiB.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    ack:
      name: ack
      in: query
      description: Answers each publish with an `ack` notice, in sending order.
      schema: {type: boolean, default: false}
    receive:
      name: receive
      in: query
      description: With `false` the connection only publishes.
      schema: {type: boolean, default: true}

  schemas:
    Cursor:
      description: A message's id. A client resumes after the last one it has.
      type: string
      pattern: "^[a-z0-9]+-[0-9]{1,18}$"
      examples: [7qv20mxa-9]
    Message:
      type: object
      required: [id, data]
      properties:
        id: {$ref: "#/components/schemas/Cursor"}
        data: {type: string}
    Notice:
      description: A `ready` or a `gap` moves the client's cursor. An `ack` has the id of a publish.
      type: object
      required: [notice]
      properties:
        notice: {type: string, examples: [ready, gap, ack]}
        cursor: {$ref: "#/components/schemas/Cursor"}
        id: {$ref: "#/components/schemas/Cursor"}
        reason: {type: string, examples: [expired, reset]}
        missed: {type: integer, description: The exact count of expired messages.}
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: "The cause and, for a limit, the setting that raises it."}

  responses:
    BadInput:
      description: A name, parameter, header or body is not as described.
      content: &problem
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    WrongToken: {description: The token is missing or wrong., content: *problem}
    WrongOrigin: {description: The Origin is neither the service's own nor in pushbench.allowed-origins., content: *problem}
    Gone: {description: There is no such session., content: *problem}
    TooLarge: {description: The body is over its limit., content: *problem}
    WrongVersion: {description: Sec-WebSocket-Version is not 13., content: *problem}
    Unavailable: {description: This service lacks the transport. The detail has the remedy., content: *problem}
    Busy:
      description: A limit on topics, subscribers or memory is reached, or Redis is away.
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content: *problem
