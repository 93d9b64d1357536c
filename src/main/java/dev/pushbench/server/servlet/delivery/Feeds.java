package dev.pushbench.server.servlet.delivery;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.wire.Loans;
import dev.pushbench.server.wire.WireFormat;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.stereotype.Component;

/** Streams a topic to subscribers. Each is a cursor with at most one task in the pool, and so holds no queue. */
@Component
public final class Feeds {
    private static final Logger log = LoggerFactory.getLogger(Feeds.class);

    private final Audiences audiences;
    private final Senders senders;
    private final Executor afterAWhile;
    private final Loans loans;
    private final Meters meters;

    Feeds(Audiences audiences, Senders senders, Loans loans, Meters meters) {
        this.loans = loans;
        this.afterAWhile =
                CompletableFuture.delayedExecutor(Account.RETRY.toMillis(), TimeUnit.MILLISECONDS, senders::execute);
        this.audiences = audiences;
        this.senders = senders;
        this.meters = meters;
    }

    public Feed of(Admission.Seat seat, Start start, Outlet outlet) {
        return new Feed(seat, seat.pin(start), outlet);
    }

    /** Holds its seat until it is closed. */
    public final class Feed implements Topic.Listener {
        private final Admission.Seat seat;
        private final Outlet outlet;
        private final long openedNanos = System.nanoTime();
        /** Whoever sets it owns {@link #next} and the outlet. */
        private final AtomicBoolean busy = new AtomicBoolean(true);

        private Start next;
        private volatile boolean closed;

        private Feed(Admission.Seat seat, Start start, Outlet outlet) {
            this.seat = seat;
            this.next = start;
            this.outlet = outlet;
        }

        /** Writes {@code ready} on the caller's thread, so that nothing else on the connection can come before it. */
        public void open() {
            audiences.join(seat.topic(), this);
            if (closed) {
                close();
            }
            serve(true);
        }

        @Override
        public void appended(Message message) {
            wake();
        }

        private void wake() {
            if (!busy.get() && busy.compareAndSet(false, true)) {
                senders.execute(() -> serve(false));
            }
        }

        private void serve(boolean opening) {
            if (closed) {
                return;
            }
            try {
                writeNext(opening);
            } catch (IOException | RuntimeException | Error failed) {
                // Tomcat and Spring report a connection that has closed by unchecked exceptions too.
                log.atLevel(failed instanceof Error ? Level.ERROR : Level.DEBUG)
                        .setCause(failed)
                        .log("Dropping a subscriber of {}", seat.topic().name());
                close();
                outlet.broke();
            }
        }

        private void writeNext(boolean opening) throws IOException {
            TopicLog history = seat.topic().log();
            IntFunction<Slice> read = most -> WireFormat.EVENTS.read(history, next, most);
            // The oldest message is read with the opening, or it could expire in between and cause a gap.
            boolean onlyOpening = opening && !(next instanceof Start.Oldest);
            Loans.Loan loan = onlyOpening ? null : loans.borrow(read, outlet.copies());
            if (loan == null && !opening) {
                afterAWhile.execute(() -> serve(false));
                return;
            }
            Slice slice = loan == null ? read.apply(0) : loan.slice();
            try (loan) {
                next = new Start.After(slice.cursor());
                count(slice);
                if (opening || !slice.isEmpty()) {
                    outlet.write(slice, opening);
                }
            }
            busy.set(false);
            if (slice.position() < history.head()) {
                wake();
            }
        }

        private void count(Slice slice) {
            meters.countGap(slice.gap());
            if (!slice.messages().isEmpty() && slice.messages().get(0).arrivalNanos() - openedNanos >= 0) {
                meters.sampleServiceTime(slice.messages().get(0).arrivalNanos());
            }
        }

        public void close() {
            closed = true;
            audiences.leave(seat.topic(), this);
            seat.release();
        }
    }
}
