package dev.pushbench.lab.client;

import io.netty.handler.codec.http.FullHttpResponse;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Publishes by POST with one request in flight, so that it cannot reorder its own messages. */
final class PostSender implements Sender, HttpLine.Reply {
    private final Dialer dialer;
    private final HttpLine line;
    private final String path;
    private final @Nullable Inbox echoes;
    private final Receipts receipts;
    private int ticket;

    /** The bodies of the replies go to {@code echoes}. */
    PostSender(Dialer dialer, String path, @Nullable Inbox echoes, Receipts receipts) {
        this.dialer = dialer;
        this.line = new HttpLine(dialer);
        this.path = path;
        this.echoes = echoes;
        this.receipts = receipts;
    }

    @Override
    public CompletableFuture<Void> open() {
        return line.open();
    }

    @Override
    public boolean isReady() {
        return line.isFree();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        this.ticket = ticket;
        line.send(dialer.post(path, payload), this);
    }

    @Override
    public void flush() {
        // Each request is flushed as it is sent.
    }

    @Override
    public void answered(FullHttpResponse response) {
        if (response.status().code() / 100 != 2) {
            receipts.refused(ticket, Dialer.refusal(response.status(), response.content()));
        } else {
            if (echoes != null) {
                echoes.receive(
                        Dialer.bytesOf(response.content()),
                        0,
                        response.content().readableBytes());
            }
            receipts.acknowledged(ticket);
        }
        receipts.senderReady();
    }

    @Override
    public void failed(String cause) {
        receipts.unanswered(ticket, cause);
        receipts.senderReady();
    }

    @Override
    public void close() {
        line.close();
    }
}
