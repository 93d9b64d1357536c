package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.ChildServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizingTest {
    @Test
    void isMeasuredWhenTheAudienceWasRun() {
        Sizing sizing = sizing(new MadeResult()
                .audience(1000)
                .with(MadeRun.of("ws", 1000).cpu(0.7, 4))
                .with(MadeRun.of("ws", 2000)));

        assertThat(sizing.measured()).isTrue();
        assertThat(sizing.ceiling()).isFalse();
        assertThat(sizing.cores()).isEqualTo(0.7);
        assertThat(sizing.megabytes()).isEqualTo(200);
        // 10 MB in 100,000 packets of 66 header bytes, over ten seconds.
        assertThat(sizing.megabits()).isCloseTo((10e6 + 6.6e6) * 8 / 10 / 1e6, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"webtransport", "webrtc"})
    void aPacketOnUdpHasShorterHeaders(String transport) {
        Sizing sizing = sizing(
                new MadeResult().audience(1000).with(MadeRun.of(transport, 1000).cpu(0.7, 4)));

        assertThat(sizing.megabits()).isCloseTo((10e6 + 4.2e6) * 8 / 10 / 1e6, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"broadcast, 10", "rooms, 10", "iot, 10", "chat, 50"})
    void scalesTheCoresOfTheCapacityByTheWork(String scenario, double cores) {
        Sizing sizing = sizing(new MadeResult()
                .audience(20_000)
                .with(MadeRun.of("ws", 4000).in(scenario, "").cpu(1.1, 2))
                .with(MadeRun.of("ws", 4400).in(scenario, "").cpu(2, 2).late())
                .capacity(scenario, "ws", 1, 4000, Capacity.Limit.SERVER_CPU));

        assertThat(sizing.measured()).isFalse();
        assertThat(sizing.ceiling()).isFalse();
        assertThat(sizing.cores()).isEqualTo(cores);
        assertThat(sizing.megabits()).isCloseTo(53.12 * cores / 2, within(1e-6));
    }

    @Test
    void isOnlyACeilingWhenNoLimitWasReached() {
        Sizing sizing = sizing(
                new MadeResult().audience(1000).with(MadeRun.of("ws", 100).cpu(0.1, 32)));

        assertThat(sizing.ceiling()).isTrue();
        assertThat(sizing.cores()).isEqualTo(10);
        assertThat(sizing.megabytes()).isEqualTo(200 + 9 * 30);
    }

    @ParameterizedTest
    @CsvSource({"120, false", "10000, true"})
    void aFailureFarAboveTheLastPassFindsNoLimit(int failing, boolean ceiling) {
        MadeResult result = new MadeResult()
                .audience(20_000)
                .with(MadeRun.of("ws", 100))
                .with(MadeRun.of("ws", failing).cpu(1, 1).late());

        assertThat(sizing(result).ceiling()).isEqualTo(ceiling);
    }

    @Test
    void countsAFailureBetweenTheLastPassAndTheAudience() {
        Sizing sizing = sizing(new MadeResult()
                .audience(1000)
                .with(MadeRun.of("ws", 100).cpu(0.9, 32))
                .with(MadeRun.of("ws", 200).cpu(32, 32).late()));

        // Ten cores, as if nothing had failed, would be fewer than 200 clients failed on.
        assertThat(sizing.cores()).isEqualTo(320);
        assertThat(sizing.ceiling()).isTrue();
        assertThat(sizing.failure()).isEqualTo(new Sizing.Failure(200, Capacity.Limit.SERVER_CPU));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void scalesMemoryAndNotIdleCoresWhenMemoryGaveOut(boolean searched) {
        MadeResult result = new MadeResult()
                .audience(40_000)
                .with(MadeRun.of("ws", 4000).cpu(0.3, 8))
                .with(MadeRun.of("ws", 4400).broken("the server " + ChildServer.OUT_OF_MEMORY));
        Sizing sizing =
                sizing(searched ? result.capacity("broadcast", "ws", 1, 4000, Capacity.Limit.SERVER_MEMORY) : result);

        assertThat(sizing.cores()).isEqualTo(3);
        assertThat(sizing.ceiling()).isTrue();
        assertThat(sizing.megabytes()).isEqualTo(2000);
        assertThat(sizing.failure()).isEqualTo(new Sizing.Failure(4400, Capacity.Limit.SERVER_MEMORY));
    }

    @Test
    void growsMemoryByTheLiveHeapPerClient() {
        MadeResult result = new MadeResult().audience(13_000);
        for (int clients : new int[] {1000, 2000, 3000}) {
            result.with(MadeRun.of("ws", clients).memory(300_000_000, 20_000_000 + 10_000L * clients));
        }

        assertThat(sizing(result).megabytes()).isCloseTo(300 + 100, within(0.01));
    }

    @Test
    void restsOnWhatEverySearchHeldEvenAtTheSecondTry() {
        Sizing sizing = sizing(new MadeResult()
                .audience(3000)
                .with(MadeRun.of("ws", 2000).late())
                .with(MadeRun.of("ws", 2000))
                .with(MadeRun.of("ws", 2500).late())
                .with(MadeRun.of("ws", 3000).repeat(2))
                .capacity("broadcast", "ws", 1, 2000, Capacity.Limit.SERVER_CPU)
                .capacity("broadcast", "ws", 2, 3000, Capacity.Limit.SERVER_CPU));

        assertThat(sizing.measured()).isFalse();
        assertThat(sizing.basis().clients()).isEqualTo(2000);
    }

    @Test
    void needsAPassingRun() {
        Analysis analysis = new MadeResult()
                .audience(100)
                .with(MadeRun.of("ws", 100).late())
                .with(MadeRun.of("ws", 50).verdict(Verdict.INVALID))
                .analyse();

        assertThat(analysis.sizings(analysis.workloads().get(0))).isEmpty();
    }

    private static Sizing sizing(MadeResult result) {
        Analysis analysis = result.analyse();
        return analysis.sizings(analysis.workloads().get(0)).get(0);
    }
}
