package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Gathers what a session's streams and datagrams bring. Those may overtake the answer that opens the session. */
final class Inbound {
    /** In place of a stream's number, for any but the first message of one of the server's one-way streams. */
    static final long UNNUMBERED = -1;

    private final Sessions sessions;
    private final MessageListener messages;
    private final Consumer<Throwable> onFailure;
    private final List<Runnable> early = new ArrayList<>(0);
    private long earlyBytes;
    private boolean open;
    private boolean over;

    Inbound(Sessions sessions, MessageListener messages, Consumer<Throwable> onFailure) {
        this.sessions = sessions;
        this.messages = messages;
        this.onFailure = onFailure;
    }

    Splitter newSplitter(MessageListener listener) {
        return new Splitter(sessions.layout.reads(), sessions.budget, listener);
    }

    void fromStream(long number, byte[] bytes, int from, int to) {
        ResumePoint resumePoint = sessions.resumePoint;
        if (over) {
            return;
        }
        if (!open) {
            byte[] copy = keep(bytes, from, to);
            early.add(() -> fromStream(number, copy, 0, copy.length));
        } else if (resumePoint == null || number == UNNUMBERED || resumePoint.isNewOnStream(number, bytes, from, to)) {
            messages.message(bytes, from, to);
        }
    }

    /** It begins with the number of its session, of which a connection has one. */
    void fromDatagram(ByteBuf datagram) {
        if (new VarInt().read(datagram) != VarInt.INCOMPLETE && datagram.isReadable()) {
            fromDatagram(ThreadLocalBuffer.copyOf(datagram), datagram.readableBytes());
        }
    }

    private void fromDatagram(byte[] bytes, int length) {
        if (over) {
            return;
        }
        if (!open) {
            byte[] copy = keep(bytes, 0, length);
            early.add(() -> fromDatagram(copy, length));
        } else if (sessions.resumePoint == null || sessions.resumePoint.isNewDatagram(bytes, 0, length)) {
            messages.message(bytes, 0, length);
        }
    }

    private byte[] keep(byte[] bytes, int from, int to) {
        sessions.budget.checkMessage(earlyBytes + to - from);
        sessions.budget.resize(earlyBytes, earlyBytes + to - from);
        earlyBytes += to - from;
        return Arrays.copyOfRange(bytes, from, to);
    }

    /** The stream of that number has ended with no message. */
    void passOver(long number) {
        if (!over && number != UNNUMBERED && sessions.resumePoint != null) {
            sessions.resumePoint.passOver(number);
        }
    }

    void failed(Throwable cause) {
        onFailure.accept(cause);
    }

    void open() {
        open = true;
        takeEarly().forEach(Runnable::run);
    }

    void close() {
        over = true;
        takeEarly();
    }

    private List<Runnable> takeEarly() {
        List<Runnable> taken = List.copyOf(early);
        early.clear();
        sessions.budget.resize(earlyBytes, 0);
        earlyBytes = 0;
        return taken;
    }
}
