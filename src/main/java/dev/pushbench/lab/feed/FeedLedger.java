package dev.pushbench.lab.feed;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.RunningFaults;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apiguardian.api.API;

/** What one listener has seen of a feed. Callers must hold the lock of its index. */
@API(status = INTERNAL)
public final class FeedLedger {
    private static final List<Ranges> ALL_NUMBERS = List.of(Ranges.of(0, Integer.MAX_VALUE));

    private final FeedIndex index;
    private final RunningFaults running;
    private final Map<FeedIndex.Key, Page> pages = new HashMap<>();

    /** Told which of a key's events have a fault, and which were near a reconnect. */
    public interface FaultVisitor {
        void visit(Fault fault, FeedIndex.Key key, Ranges events, Ranges nearReconnect);
    }

    private record Page(Ledger ledger, int first, Ranges nearReconnect) {}

    public FeedLedger(FeedIndex index, RunningFaults running) {
        this.index = index;
        this.running = running;
    }

    /** Returns whether the event is new to this listener. */
    public boolean arrive(FeedIndex.Entry entry, boolean nearReconnect) {
        FeedIndex.Key key = entry.key();
        int number = entry.number();
        // The same content may be sent again on purpose, and what came before the load may be a greeting.
        if (!index.bySequence()
                && (entry.beforeLoad() || page(key, key.firstInLoad()).ledger.has(0, number))) {
            return false;
        }
        Page page = page(key, number);
        int next = Math.max(page.first, page.ledger.reached(0));
        if (number != next) {
            key.notice(number, entry.firstNanos());
            if (nearReconnect) {
                page.nearReconnect.add(Math.min(next, number), number + 1);
            }
        }
        return page.ledger.arrive(0, number, true);
    }

    private Page page(FeedIndex.Key key, int first) {
        Page page = pages.get(key);
        if (page == null) {
            page = new Page(new Ledger(1), first, new Ranges());
            // Among events that have only their content, a hole may be no more than another order.
            if (index.bySequence()) {
                page.ledger.countInto(running, true);
            }
            pages.put(key, page);
        }
        return page;
    }

    /** The notice does not say whose events are missing, so it may explain a hole under any key. */
    public void announceGap(long missed) {
        pages.values().forEach(page -> page.ledger.announceGap(missed));
    }

    /** Whether it has reached the load's last event under every key, and unless holes will do, lacks none before it. */
    public boolean isComplete(boolean holesWillDo) {
        return index.keys().stream().allMatch(key -> {
            Page page = pages.get(key);
            if (page == null) {
                return key.firstInLoad() >= key.endOfLoad();
            }
            return holesWillDo
                    ? page.ledger.reached(0) >= key.endOfLoad()
                    : Ranges.of(page.first, key.endOfLoad())
                            .minus(page.ledger.seen(0))
                            .isEmpty();
        });
    }

    /**
     * It is owed a key's events from the first that it saw. If it saw none, it is owed those that were new in the load.
     *
     * @param away whether it is disconnected, which then explains what it lacks at the end
     */
    public Delivery audit(boolean away, FaultVisitor visitor) {
        Delivery sum = Delivery.NONE;
        for (FeedIndex.Key key : index.keys()) {
            Page page = page(key, key.firstInLoad());
            if (away) {
                page.nearReconnect.add(page.ledger.reached(0), Integer.MAX_VALUE);
            }
            page.ledger.oweOnly(0, page.first, key.endOfLoad());
            // Holes after the load are no loss, so counting what came around them would dilute the share that is.
            long later =
                    page.ledger.seen(0).minus(Ranges.of(0, key.endOfLoad())).size();
            sum = sum.plus(page.ledger.audit(ALL_NUMBERS)).plus(new Delivery(-later, -later, 0, 0, 0, 0, 0, 0, 0, 0));
            page.ledger.visitFaults(ALL_NUMBERS, (fault, publisher, events) -> {
                if (index.bySequence() || fault == Fault.LOST) {
                    visitor.visit(fault, key, events, page.nearReconnect);
                }
            });
        }
        // Events that have only their content are numbered as they first arrive, which need not be their order.
        return index.bySequence() ? sum : sum.plus(new Delivery(0, 0, 0, 0, -sum.reordered(), 0, 0, 0, 0, 0));
    }
}
