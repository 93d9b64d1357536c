package dev.pushbench.lab.client.sse;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.ReplyClient;
import dev.pushbench.lab.client.ReplyListener;
import dev.pushbench.lab.client.ReplyListener.Outcome;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Redirects;
import dev.pushbench.lab.client.http.Redirects.Hop;
import dev.pushbench.lab.client.http.RequestFactory;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.Responses;
import dev.pushbench.lab.client.http.UnprocessedException;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.targetfile.ReplySyntax;
import dev.pushbench.lab.targetfile.StreamRoute;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client's streamed requests. Each takes a connection that is free, or else opens one. */
final class StreamedReplyClient implements ReplyClient {

    private static final int MOST_OPEN = 1000;
    private static final int LONGEST_REFUSAL = 64 << 10;

    /** How long a body may go on once its reply is done, before its connection is given up. */
    private static final long LINGER_MILLIS = 1000;

    static {
        ReplyParser.prime();
    }

    private final EventLoop loop;
    private final HttpConnector connector;
    private final Requests requests;
    private final ErrorText errors;
    private final RecoveryListener recovery;
    private final Login login;
    private final RequestFactory factory;
    private final ReplySyntax syntax;
    private final ClientOptions options;

    /** The one that was used last comes first. */
    private final Deque<ReplyConnection> free = new ArrayDeque<>(1);

    private final Set<Exchange> open = new HashSet<>();
    private boolean loggingIn;
    private boolean closed;

    StreamedReplyClient(ClientContext client, StreamRoute route) {
        this.loop = client.loop();
        this.connector = client.connector();
        this.requests = client.requests();
        this.errors = client.errors();
        this.recovery = client.recovery();
        this.login = client.login();
        this.factory = client.requests(route.request());
        this.syntax = route.reply();
        this.options = client.options();
    }

    /** Logs in, and opens the connection that the first request will take. */
    @Override
    public CompletableFuture<Void> open() {
        return login.run().thenCompose(loggedIn -> {
            CompletableFuture<Void> opened = new CompletableFuture<>();
            ReplyConnection first = connect(factory.route().peek());
            free.add(first);
            first.connecting.addListener(connected -> {
                if (connected.isSuccess()) {
                    opened.complete(null);
                } else {
                    opened.completeExceptionally(new LabException(errors.describe(connected.cause())));
                }
            });
            return opened;
        });
    }

    private ReplyConnection connect(Endpoint to) {
        return new ReplyConnection(connector, to, free::remove);
    }

    @Override
    public void request(byte[] prompt, ReplyListener listener) {
        if (open.size() >= MOST_OPEN) {
            listener.ended(Outcome.FAILED, () -> "a client had 1,000 replies open already");
            return;
        }
        Hop hop;
        try {
            hop = factory.next(prompt);
        } catch (LabException unfit) {
            listener.ended(Outcome.FAILED, () -> errors.describe(unfit));
            return;
        }
        HttpHeaders headers = hop.request().headers();
        if (headers.get(HttpHeaderNames.ACCEPT, "*/*").equals("*/*")) {
            headers.set(HttpHeaderNames.ACCEPT, "text/event-stream, application/x-ndjson, */*");
        }
        new Exchange(hop, listener, 0).start();
    }

    /** A token may have run out. The requests go on meanwhile, and fail too if the steps do. */
    private void logInAgain() {
        if (options.reconnect() && login.hasSteps() && !loggingIn) {
            loggingIn = true;
            login.run().whenCompleteAsync((done, failure) -> loggingIn = false, loop);
        }
    }

    @Override
    public void close() {
        closed = true;
        login.cancel();
        List.copyOf(open).forEach(Exchange::drop);
        List.copyOf(free).forEach(ReplyConnection::close);
        connector.close();
    }

    /** One request on one connection. */
    private final class Exchange implements ReplyConnection.Reader {

        private final Hop hop;
        private final ReplyListener listener;
        private final int resends;
        private final ReplyConnection connection;
        private final boolean reused;
        private final MessageBuffer refusal = new MessageBuffer(connector.budget());

        private @Nullable HttpResponse response;
        private @Nullable ReplyParser parser;
        private @Nullable Future<?> linger;
        private long arrivalNanos;

        Exchange(Hop hop, ReplyListener listener, int resends) {
            this.hop = hop;
            this.listener = listener;
            this.resends = resends;
            Optional<ReplyConnection> kept = free.stream()
                    .filter(candidate -> resends == 0 && candidate.origin.equals(hop.to().origin))
                    .findFirst();
            kept.ifPresent(free::remove);
            this.reused = kept.isPresent();
            this.connection = kept.orElseGet(() -> connect(hop.to()));
        }

        void start() {
            open.add(this);
            connection.send(hop.request(), this);
        }

        @Override
        public void read(Object part) {
            arrivalNanos = System.nanoTime();
            if (part instanceof HttpResponse head) {
                begin(head);
            }
            if (part instanceof HttpContent content && response != null) {
                boolean last = part instanceof LastHttpContent;
                if (parser != null) {
                    readReply(parser, content.content(), last);
                } else {
                    readRefusal(response, content.content(), last);
                }
            }
        }

        private void begin(HttpResponse head) {
            response = head;
            requests.takeCookies(hop.to(), head.headers());
            if (head.status().code() / 100 == 2) {
                boolean eventStream = HttpHeaderValues.TEXT_EVENT_STREAM.contentEquals(Responses.mediaType(head));
                parser = new ReplyParser(
                        syntax, eventStream, connector.budget(), text -> listener.token(text, arrivalNanos));
                listener.began();
            }
        }

        private void readReply(ReplyParser reply, ByteBuf content, boolean last) {
            if (linger == null) {
                reply.feed(ThreadLocalBuffer.copyOf(content), 0, content.readableBytes());
                if (last) {
                    reply.end();
                }
                if (reply.state() == ReplyParser.State.DONE) {
                    listener.ended(Outcome.FINISHED, () -> errors.quote(reply.remark()));
                } else if (reply.state() == ReplyParser.State.ERROR) {
                    listener.ended(Outcome.FAILED, () -> "the server sent '" + errors.quote(reply.remark()) + "'");
                } else if (last) {
                    listener.ended(
                            Outcome.TRUNCATED, () -> "the server ended the reply before 'done'" + remarkOf(reply));
                }
                if (reply.state() != ReplyParser.State.GOING && !last) {
                    linger = loop.schedule(this::drop, LINGER_MILLIS, TimeUnit.MILLISECONDS);
                }
            }
            if (last) {
                complete();
            }
        }

        private String remarkOf(ReplyParser reply) {
            return reply.remark().isEmpty() ? "" : "; its last event was '" + errors.quote(reply.remark()) + "'";
        }

        /** Only a whole body can be cleared of secrets. */
        private void readRefusal(HttpResponse head, ByteBuf content, boolean last) {
            if (refusal.length() + content.readableBytes() > LONGEST_REFUSAL) {
                drop();
                refused(head, Unpooled.EMPTY_BUFFER);
                return;
            }
            refusal.append(content);
            if (last) {
                ByteBuf body = Unpooled.copiedBuffer(refusal.array(), 0, refusal.length());
                complete();
                refused(head, body);
            }
        }

        private void refused(HttpResponse head, ByteBuf body) {
            if (!Redirects.isRedirect(head)) {
                listener.ended(Outcome.REFUSED, () -> errors.refusal(head.status(), body));
                if (head.status().code() == 401 || head.status().code() == 403) {
                    logInAgain();
                }
                return;
            }
            try {
                new Exchange(Redirects.follow(requests, hop, head, factory.hasSecretBody()), listener, 0).start();
            } catch (LabException barred) {
                listener.ended(Outcome.REFUSED, () -> errors.describe(barred));
            }
        }

        @Override
        public void broke(Throwable cause) {
            drop();
            if (linger != null) {
                return;
            }
            // Like a browser, it sends a request again that met a kept connection which was just closing.
            boolean stale = reused && cause instanceof IOException && options.reconnect();
            if (parser != null) {
                listener.ended(
                        cause instanceof InputLimitException ? Outcome.FAILED : Outcome.TRUNCATED,
                        () -> errors.describe(cause));
            } else if (response != null) {
                refused(response, Unpooled.EMPTY_BUFFER);
            } else if ((stale || cause instanceof UnprocessedException)
                    && resends < UnprocessedException.MOST_RESENDS) {
                if (stale) {
                    recovery.retried(errors.describe(cause));
                }
                // By then an HTTP/2 connection that is going down has done so.
                loop.execute(() -> {
                    if (!closed) {
                        new Exchange(hop, listener, resends + 1).start();
                    }
                });
            } else {
                listener.ended(Outcome.FAILED, () -> errors.describe(cause));
            }
        }

        /** The body has ended in good order. An HTTP/2 stream then closes by itself. */
        private void complete() {
            if (options.wiring().http2()) {
                connection.release();
            } else if (HttpUtil.isKeepAlive(requireNonNull(response))) {
                connection.release();
                free.addFirst(connection);
            } else {
                connection.close();
            }
            forget();
        }

        private void drop() {
            connection.close();
            forget();
        }

        private void forget() {
            open.remove(this);
            refusal.release();
            if (parser != null) {
                parser.release();
            }
            if (linger != null) {
                linger.cancel(false);
            }
        }
    }
}
