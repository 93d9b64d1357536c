package dev.pushbench.server.webrtc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.topic.Gap;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.wire.Loans;
import dev.pushbench.server.wire.Notice;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel's position in its topic. While the channel is not writable it only falls behind in the log. */
final class ChannelSubscriber implements Topic.Listener {
    /** Every message is a call into the library, so a turn is kept short for the other sessions' sake. */
    private static final int MESSAGES_PER_TURN = 32;

    private static final int BYTES_PER_TURN = 32 * 1024;

    private final Topic topic;
    private final TopicLog log;
    private final Outlet outlet;
    private final ScheduledExecutorService thread;
    private final Loans loans;
    private final Meters meters;
    private final TransportMeters transport;
    private final AtomicBoolean turnDue = new AtomicBoolean();
    private final long openedNanos = System.nanoTime();
    private Iterator<byte[]> parts = Collections.emptyIterator();

    /** That of the message whose parts are being sent. */
    private Loans.@Nullable Loan loan;

    private boolean waitsForRoom;
    private long position;
    private boolean stopped;

    /** The sending side of a channel. */
    record Outlet(Consumer<byte[]> send, BooleanSupplier writable, int largestMessage) {}

    ChannelSubscriber(Topic topic, Outlet outlet, ScheduledExecutorService thread, Loans loans, Meters meters) {
        this.loans = loans;
        this.topic = topic;
        this.log = topic.log();
        this.outlet = outlet;
        this.thread = thread;
        this.meters = meters;
        this.transport = meters.of(Transport.WEBRTC);
    }

    void open(Start start) {
        topic.addListener(this);
        loan = borrow(start);
        Slice slice = loan == null ? log.read(start, 0, 0) : loan.slice();
        send(Notice.ready(slice.from()));
        send(slice);
        giveBackIfSent();
        wake();
    }

    void stop() {
        stopped = true;
        parts = Collections.emptyIterator();
        giveBackIfSent();
        topic.removeListener(this);
    }

    @Override
    public void appended(Message message) {
        wake();
    }

    @Override
    public void skipped() {
        wake();
    }

    /** Any thread may call it. */
    void wake() {
        if (!turnDue.getAndSet(true)) {
            thread.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        turnDue.set(false);
        if (stopped || waitsForRoom || !isBehind() || !outlet.writable.getAsBoolean()) {
            return;
        }
        if (parts.hasNext()) {
            outlet.send.accept(parts.next());
        } else {
            sendNext();
        }
        giveBackIfSent();
        if (isBehind()) {
            wake();
        }
    }

    private void sendNext() {
        loan = borrow(log.after(position));
        if (loan != null) {
            send(loan.slice());
            return;
        }
        waitsForRoom = true;
        Runnable retry = () -> {
            waitsForRoom = false;
            wake();
        };
        thread.schedule(retry, Account.RETRY.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void giveBackIfSent() {
        if (loan != null && !parts.hasNext()) {
            loan.close();
            loan = null;
        }
    }

    private boolean isBehind() {
        return parts.hasNext() || position < log.head();
    }

    /** The slice stops after a message that passes the limit, so only its last can need parts. */
    private Loans.@Nullable Loan borrow(Start start) {
        int bytes = Math.min(BYTES_PER_TURN, outlet.largestMessage);
        return loans.borrow(most -> log.read(start, Math.min(most, MESSAGES_PER_TURN), bytes), 0);
    }

    private void send(Slice slice) {
        position = slice.position();
        Gap gap = slice.gap();
        if (gap != null) {
            meters.countGap(gap);
            send(Notice.of(gap));
        }
        for (Message message : slice.messages()) {
            transport.countWrite(1);
            if (message.arrivalNanos() - openedNanos >= 0) {
                meters.sampleServiceTime(message.arrivalNanos());
            }
            if (message.json().length > outlet.largestMessage) {
                parts = Parts.of(message, outlet.largestMessage);
            } else {
                outlet.send.accept(message.json());
            }
        }
    }

    private void send(Notice notice) {
        outlet.send.accept(notice.json().getBytes(US_ASCII));
    }
}
