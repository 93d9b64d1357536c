package dev.pushbench.lab.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.plan.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PollTimingTest extends ClientFixture {
    private final List<Long> arrivals = new CopyOnWriteArrayList<>();

    @Override
    public int receive(byte[] bytes, int from, int to) {
        arrivals.add(ReadClock.ofThisThread().arrivalNanos());
        return 0;
    }

    @Test
    void theWaitOfRepliesForABusyLoopStaysInTheLatency() throws Exception {
        target("");
        List<RawConnection> peers = new ArrayList<>();
        while (peers.size() < 2 * BatchedEpoll.BATCH) {
            subscribe(Transport.LONG_POLL);
            RawConnection peer = accept();
            peer.request();
            // A client reads its socket directly from its third poll on.
            for (int poll = 1; poll < 3; poll++) {
                peer.reply(200, "early");
                peer.request();
            }
            peers.add(peer);
        }
        arrivals.clear();

        long behindUntil = loop.submit(() -> {
                    for (RawConnection peer : peers) {
                        peer.reply(200, "late");
                    }
                    return TimedReadsTest.fallBehind();
                })
                .get();
        for (RawConnection peer : peers) {
            peer.request();
        }

        assertThat(arrivals).hasSameSizeAs(peers).allMatch(arrival -> arrival >= behindUntil);
    }
}
