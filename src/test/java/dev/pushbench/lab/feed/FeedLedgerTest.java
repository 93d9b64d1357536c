package dev.pushbench.lab.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.measure.RunningFaults;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedLedgerTest {
    private static final int EACH = 8;

    /** Each arrival is a client, a key and a sequence number in one. */
    @Property(seed = "11", tries = 400)
    void agreesWithRememberingEveryArrival(@ForAll List<@IntRange(max = 2 * 2 * EACH - 1) Integer> arrivals) {
        FeedIndex index = new FeedIndex(true, 2);
        index.scheduleLoad(0, Duration.ofNanos(arrivals.size()));
        List<FeedLedger> ledgers =
                List.of(new FeedLedger(index, new RunningFaults()), new FeedLedger(index, new RunningFaults()));
        for (int at = 0; at < arrivals.size(); at++) {
            int arrival = arrivals.get(at);
            Event event = new Event("key" + arrival / EACH % 2, 5_000_000_000L + arrival % EACH, null);
            ledgers.get(arrival / EACH / 2).arrive(index.enter(event, at), false);
        }

        for (int client = 0; client < 2; client++) {
            Set<String> lost = new HashSet<>();
            int received = 0;
            int copies = 0;
            for (int key = 0; key < 2; key++) {
                List<Integer> own = sequences(arrivals, client, key);
                TreeSet<Integer> anyones = new TreeSet<>(own);
                anyones.addAll(sequences(arrivals, 1 - client, key));
                if (!anyones.isEmpty()) {
                    for (int n = own.isEmpty() ? anyones.first() : own.get(0); n <= anyones.last(); n++) {
                        if (!own.contains(n)) {
                            lost.add("key" + key + " " + (5_000_000_000L + n));
                        }
                    }
                }
                received += Set.copyOf(own).size();
                copies += own.size() - Set.copyOf(own).size();
            }
            Set<String> listed = new HashSet<>();

            Delivery delivery = ledgers.get(client)
                    .audit(
                            false,
                            (fault, key, events, near) -> events.forEachWhile(number ->
                                    fault == Fault.LOST && listed.add(key.name() + " " + key.sequence(number))));

            assertThat(listed).isEqualTo(lost);
            assertThat(List.of(delivery.expected(), delivery.received(), delivery.lost(), delivery.duplicated()))
                    .containsExactly((long) received + lost.size(), (long) received, (long) lost.size(), (long) copies);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 300})
    void theShareThatIsLostDoesNotDependOnWhatComesInTheDrain(int inDrain) {
        FeedIndex index = new FeedIndex(true, 1);
        index.scheduleLoad(0, Duration.ofNanos(100));
        FeedLedger ledger = new FeedLedger(index, new RunningFaults());
        IntStream.range(0, 100 + inDrain)
                .filter(number -> number % 20 != 10)
                .forEach(number -> ledger.arrive(index.enter(new Event("", number, null), number), false));

        Delivery delivery = ledger.audit(false, (fault, key, events, near) -> {});

        assertThat(delivery).isEqualTo(new Delivery(100, 95, 5, 0, 0, 0, 0, 5, 0, 0));
    }

    private static List<Integer> sequences(List<Integer> arrivals, int client, int key) {
        return arrivals.stream()
                .filter(arrival -> arrival / EACH == 2 * client + key)
                .map(arrival -> arrival % EACH)
                .toList();
    }

    @Test
    void refusesASequenceThatCannotBeACountAndTooManyKeys() {
        FeedIndex index = new FeedIndex(true, 500_000);
        index.enter(new Event("a", 1, null), 0);
        index.enter(new Event("b", 1, null), 0);

        assertThatThrownBy(() -> index.enter(new Event("a", Long.MIN_VALUE, null), 0))
                .hasMessageEndingWith("it must count by one");
        assertThatThrownBy(() -> index.enter(new Event("c", 1, null), 0)).hasMessageContaining("more than the 2 keys");
    }
}
