package dev.pushbench.lab.workload.scenario;

import java.util.Arrays;
import java.util.BitSet;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Draws topics by Zipf's law: the nth is chosen 1/n as often as the first. */
final class Popularity {
    private final double[] bounds;
    private final RandomGenerator random;

    Popularity(int topics, RandomGenerator random) {
        this.bounds = new double[topics];
        this.random = random;
        double sum = 0;
        for (int topic = 0; topic < topics; topic++) {
            sum += 1.0 / (topic + 1);
            bounds[topic] = sum;
        }
    }

    /** So many different ones, counted from 0. One that is drawn twice gives way to the next. */
    IntStream draw(int count) {
        BitSet drawn = new BitSet();
        for (int left = count; left > 0; left--) {
            int found = Arrays.binarySearch(bounds, random.nextDouble(bounds[bounds.length - 1]));
            int topic = drawn.nextClearBit(found >= 0 ? found : -found - 1);
            drawn.set(topic < bounds.length ? topic : drawn.nextClearBit(0));
        }
        return drawn.stream();
    }
}
