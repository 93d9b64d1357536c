package dev.pushbench.lab.workload;

import dev.pushbench.lab.plan.Share;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import java.util.List;
import java.util.SplittableRandom;

/** Deals a transport mix to clients in turn. The counts are exact, and who gets which is drawn, so that a room has members of each kind. */
final class TransportDraw {
    private final List<TransportTraits> transports;
    private final int[] left;
    private final SplittableRandom random;
    private int total;

    TransportDraw(List<Share> shares, int clients, long seed) {
        this.transports = shares.stream()
                .map(share -> TransportRegistry.named(share.value()))
                .toList();
        this.left = Share.apportion(clients, shares);
        this.random = new SplittableRandom(seed);
        this.total = clients;
    }

    TransportTraits next() {
        int drawn = random.nextInt(total--);
        int index = 0;
        while (drawn >= left[index]) {
            drawn -= left[index++];
        }
        left[index]--;
        return transports.get(index);
    }
}
