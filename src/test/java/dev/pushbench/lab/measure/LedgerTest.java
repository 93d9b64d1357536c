package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final int PUBLISHERS = 3;
    private static final int MESSAGES = 20;

    @Property(seed = "3", tries = 500)
    void agreesWithRememberingEveryArrival(@ForAll List<@IntRange(max = PUBLISHERS * MESSAGES - 1) Integer> arrivals) {
        Ledger ledger = new Ledger(PUBLISHERS);
        Set<Integer> seen = new HashSet<>();
        long reordered = 0;
        for (int arrival : arrivals) {
            boolean overtaken =
                    seen.stream().anyMatch(other -> other / MESSAGES == arrival / MESSAGES && other > arrival);
            boolean first = seen.add(arrival);
            reordered += first && overtaken ? 1 : 0;
            assertThat(ledger.arrive(arrival / MESSAGES, arrival % MESSAGES, true))
                    .isEqualTo(first);
        }
        long skipped = IntStream.range(0, PUBLISHERS * MESSAGES)
                .filter(n -> !seen.contains(n)
                        && seen.stream().anyMatch(other -> other / MESSAGES == n / MESSAGES && other > n))
                .count();
        int lost = PUBLISHERS * MESSAGES - seen.size();

        assertThat(ledger.audit(Collections.nCopies(PUBLISHERS, Ranges.of(0, MESSAGES))))
                .isEqualTo(new Delivery(
                        PUBLISHERS * MESSAGES,
                        seen.size(),
                        lost,
                        arrivals.size() - seen.size(),
                        reordered,
                        0,
                        0,
                        skipped,
                        0,
                        lost - skipped));
    }

    @Property(seed = "5", tries = 500)
    void startingLateAndEndingEarlyAgreesWithAPlainModel(
            @ForAll List<@IntRange(max = MESSAGES - 1) Integer> arrivals,
            @ForAll Set<@IntRange(max = MESSAGES - 1) Integer> refused,
            @ForAll @IntRange(max = MESSAGES) int from,
            @ForAll @IntRange(max = MESSAGES) int to) {
        Ledger ledger = new Ledger(1);
        arrivals.forEach(sequence -> ledger.arrive(0, sequence, true));
        ledger.oweOnly(0, from, to);
        Set<Integer> seen = Set.copyOf(arrivals);
        Ranges accepted = new Ranges();
        IntStream.range(0, MESSAGES)
                .filter(n -> seen.contains(n) || !refused.contains(n))
                .forEach(accepted::add);
        List<Integer> lost = IntStream.range(from, to)
                .filter(n -> !seen.contains(n) && !refused.contains(n))
                .boxed()
                .toList();
        long pending = lost.stream()
                .filter(n -> seen.stream().allMatch(other -> other < n))
                .count();

        Delivery delivery = ledger.audit(List.of(accepted));

        assertThat(delivery)
                .isEqualTo(new Delivery(
                        seen.size() + lost.size(),
                        seen.size(),
                        lost.size(),
                        arrivals.size() - seen.size(),
                        delivery.reordered(),
                        0,
                        0,
                        lost.size() - pending,
                        0,
                        pending));
        assertThat(ledger.countOwed(List.of(Ranges.of(0, MESSAGES)))).isEqualTo(Math.max(0, to - from));
    }

    @Property(seed = "7", tries = 300)
    void onlyCopiesOfWhatTheLabSentAgainAreExcused(
            @ForAll @Size(max = 9) List<@IntRange(max = 4) Integer> arrivals,
            @ForAll Set<@IntRange(max = 4) Integer> sentAgain) {
        Ledger ledger = new Ledger(1);
        arrivals.forEach(sequence -> ledger.arrive(0, sequence, true));
        Ranges resent = new Ranges();
        sentAgain.forEach(resent::add);
        List<Integer> others =
                arrivals.stream().filter(n -> !sentAgain.contains(n)).toList();

        ledger.excuseCopies(publisher -> resent);

        assertThat(ledger.audit(List.of(Ranges.of(0, 5))).duplicated())
                .isEqualTo(others.size() - Set.copyOf(others).size());
    }

    @Test
    void aDuplicateNeverCancelsALoss() {
        Delivery delivery = ledgerOf(0, 0, 2).audit(List.of(Ranges.of(0, 3)));

        assertThat(delivery).isEqualTo(new Delivery(3, 2, 1, 1, 0, 0, 0, 1, 0, 0));
    }

    @Test
    void aNoticeExplainsOnlyTheHoleThatFollowsIt() {
        Ledger ledger = ledgerOf(0);
        ledger.announceGap(Ledger.UNCOUNTED);
        IntStream.of(3, 5).forEach(sequence -> ledger.arrive(0, sequence, true));

        assertThat(ledger.audit(List.of(Ranges.of(0, 7)))).isEqualTo(new Delivery(7, 3, 4, 0, 0, 0, 0, 1, 2, 1));
    }

    @Test
    void aNoticeThatCountsTooFewLeavesTheRestSilent() {
        Ledger ledger = ledgerOf(0);
        ledger.announceGap(2);
        ledger.arrive(0, 6, true);

        assertThat(ledger.audit(List.of(Ranges.of(0, 7)))).isEqualTo(new Delivery(7, 2, 5, 0, 0, 0, 0, 3, 2, 0));
    }

    @Test
    void onlyPublishesThatWereTakenOrSeenAreExpected() {
        PublishLog log = new PublishLog();
        IntStream.range(0, 5).forEach(log::sent);
        log.acknowledged(0);
        log.refused(1);
        log.refused(2);
        List<Ledger> audience = List.of(ledgerOf(0), ledgerOf(0, 2, 4));

        Ranges expected = log.expected(0, audience);

        assertThat(log.summary(7, expected)).isEqualTo(new Publishes(7, 3, 1, 1, 2));
        assertThat(audience.get(0).audit(List.of(expected)).lost()).isEqualTo(2);
        assertThat(audience.get(1).audit(List.of(expected)).lost()).isZero();
    }

    @Test
    void whatABrokenConnectionCarriedIsUnknownUnlessSeen() {
        PublishLog log = new PublishLog();
        IntStream.range(0, 4).forEach(sequence -> {
            log.sent(sequence);
            log.carried(sequence);
        });
        List<Ledger> audience = List.of(ledgerOf(0));
        assertThat(log.expected(0, audience).size()).isEqualTo(4);

        log.connectionBroke();

        assertThat(log.summary(4, log.expected(0, audience))).isEqualTo(new Publishes(4, 1, 0, 3, 0));
    }

    private static Ledger ledgerOf(int... sequences) {
        Ledger ledger = new Ledger(1);
        IntStream.of(sequences).forEach(sequence -> ledger.arrive(0, sequence, true));
        return ledger;
    }
}
