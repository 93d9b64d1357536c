package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.RequestGate;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.topic.Start;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;

/** What a connection's last poll asked for and the headers that it got, for the next ones that ask the same. */
final class RepeatedPoll {
    private static final int LONGEST_LENGTH_LINE = "2147483647\r\n\r\n".length();

    final Route route;
    private final String topicName;
    private final int limit;
    private final int timeoutSeconds;
    private final Link link;
    private final boolean copiesWrites;
    private final RequestGate gate;

    /** The HTTP codec's, so that what is written passes only the handlers below it. */
    private final ChannelHandlerContext outlet;

    /** A reply's head as far as the value of its last header, the length. */
    private final byte[] head;

    RepeatedPoll(PlainRequest answered, RequestGate gate, ChannelHandlerContext outlet) {
        this.route = answered.route;
        this.topicName = answered.topicName();
        this.limit = answered.pollLimit();
        this.timeoutSeconds = route == Route.LONG_POLL ? answered.pollTimeoutSeconds() : 0;
        this.link = answered.link();
        this.copiesWrites = link.copiesWrites();
        this.gate = gate;
        this.outlet = outlet;
        this.head = head(HttpStatus.OK, answered.responseHeaders);
    }

    private static byte[] head(HttpStatus status, HttpHeaders headers) {
        StringBuilder text = new StringBuilder("HTTP/1.1 " + status.value() + " " + status.getReasonPhrase() + "\r\n");
        headers.forEach(header -> {
            if (!HttpHeaderNames.CONTENT_LENGTH.contentEqualsIgnoreCase(header.getKey())) {
                text.append(header.getKey())
                        .append(": ")
                        .append(header.getValue())
                        .append("\r\n");
            }
        });
        return text.append("content-length: ").toString().getBytes(ISO_8859_1);
    }

    Link link() {
        return link;
    }

    Poll from(Start start) {
        return new Poll(route, topicName, start, limit, timeoutSeconds, link, copiesWrites, this::reply);
    }

    private Mono<Void> reply(ByteBuf body) {
        write(head, body);
        return Mono.empty();
    }

    /** The request has passed every check before, so only a want of room is likely to have failed it. */
    void refuse(Throwable failure) {
        Problem problem = Problem.of(failure, "a poll of " + topicName);
        HttpHeaders headers = new DefaultHttpHeaders();
        // They are read back from the head, so that a connection need not keep them twice.
        new String(head, ISO_8859_1)
                .lines()
                .map(line -> line.split(": ", 2))
                .filter(header -> header.length == 2)
                .forEach(header -> headers.add(header[0], header[1]));
        problem.headers().forEach(headers::set);
        write(head(problem.status(), headers), Unpooled.copiedBuffer(problem.json(), UTF_8));
    }

    /** A small reply is one buffer and one system call. A large body may be shared, and is not copied. */
    private void write(byte[] start, ByteBuf body) {
        int length = body.readableBytes();
        boolean small = length <= Account.SMALL_BYTES;
        ByteBuf bytes = outlet.alloc().directBuffer(start.length + LONGEST_LENGTH_LINE + (small ? length : 0));
        ByteBufUtil.writeAscii(bytes.writeBytes(start), length + "\r\n\r\n");
        if (!small) {
            outlet.write(bytes, outlet.voidPromise());
            outlet.writeAndFlush(body).addListener(gate);
            return;
        }
        bytes.writeBytes(body);
        body.release();
        if (bytes.skipBytes(copiesWrites ? 0 : link.sendBare(bytes)).isReadable()) {
            outlet.writeAndFlush(bytes).addListener(gate);
        } else {
            bytes.release();
            gate.replied();
        }
    }
}
