package dev.pushbench.lab.netns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.Distance;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneTest {
    private static final long MILLISECOND = 1_000_000;

    private static Lane lane(Distance distance) {
        return new Lane(distance, new SplittableRandom(1));
    }

    @Test
    void jitterKeepsItsRangeAndThePacketsTheirOrder() {
        Lane lane = lane(new Distance(100, 30, null, 0.0, null));
        List<Long> dues = new ArrayList<>();

        for (long now = 0; now < 1000 * MILLISECOND; now += MILLISECOND) {
            long due = lane.admit(now, 100);
            assertThat(due - now).isBetween(35 * MILLISECOND, 65 * MILLISECOND);
            dues.add(due);
        }

        assertThat(dues).isSorted();
    }

    @Test
    void aCapSpacesPacketsUntilItsQueueIsFull() {
        Lane lane = lane(new Distance(0, 0, 8e6, 0.0, null));

        for (int packet = 1; packet <= 33; packet++) {
            assertThat(lane.admit(0, 1000)).isEqualTo(packet * MILLISECOND);
        }

        assertThat(lane.admit(0, 1000)).isEqualTo(Lane.OVERFLOWED);
        assertThat(lane.admit(MILLISECOND, 1000)).isEqualTo(34 * MILLISECOND);
    }

    @ParameterizedTest
    @CsvSource({"1, 10", "1000, 1.1"})
    void aBurstDoesNotOutlastASecondOfSilence(long gapMillis, double meanBurst) {
        Lane lane = lane(new Distance(0, 0, null, 0.1, 10));
        int packets = 200_000;
        double dropped = 0;
        int bursts = 0;

        for (int packet = 0; packet < packets; packet++) {
            dropped += lane.admit(packet * gapMillis * MILLISECOND, 100) == Lane.DROPPED ? 1 : 0;
            bursts += lane.beganBurst() ? 1 : 0;
        }

        assertThat(dropped / packets).isBetween(0.09, 0.11);
        assertThat(dropped / bursts).isBetween(0.9 * meanBurst, 1.1 * meanBurst);
    }

    @Test
    void aClientsConnectionsShareALaneInEachDirection() {
        byte[] server = {127, 0, 0, 1};
        byte[] first = ClientAddresses.of(1).getAddress();
        byte[] webRtc = {10, (byte) 214, 0, 1};

        assertThat(key(first, server, 1, 80)).isEqualTo(key(first, server, 2, 80));
        assertThat(List.of(
                        key(first, server, 1, 80),
                        key(server, first, 80, 1),
                        key(ClientAddresses.of(2).getAddress(), server, 1, 80),
                        key(webRtc, webRtc, 50_000, 50_001),
                        key(webRtc, webRtc, 50_001, 50_000)))
                .doesNotHaveDuplicates();
    }

    private static long key(byte[] source, byte[] destination, int sourcePort, int destinationPort) {
        return Lane.keyOf(ByteBuffer.allocate(28)
                .put(0, (byte) 0x45)
                .put(12, source)
                .put(16, destination)
                .putShort(20, (short) sourcePort)
                .putShort(22, (short) destinationPort)
                .array());
    }
}
