package dev.pushbench.lab.measure;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.SplittableRandom;

/** The size of each message in bytes. It follows from the stamp, so that a receiver can check it. */
interface Sizes {
    long of(int publisher, int sequence);

    static Sizes growing(int first, int growBy) {
        return (publisher, sequence) -> publisher == Payloads.PROBE ? first : first + (long) sequence * growBy;
    }

    /** Steps of an irrational length fill the unit interval evenly, so even a short run comes close to the shares. */
    static Sizes mixed(SortedMap<Integer, Double> shares, long seed) {
        int[] sizes = shares.keySet().stream().mapToInt(Integer::intValue).toArray();
        double[] bounds =
                shares.values().stream().mapToDouble(Double::doubleValue).toArray();
        Arrays.parallelPrefix(bounds, Double::sum);
        long start = new SplittableRandom(seed).nextLong();
        return (publisher, sequence) -> {
            // The fractions of the golden ratio and of the root of two, in 64 bits.
            double point =
                    ((start + sequence * 0x9E3779B97F4A7C15L + publisher * 0x6A09E667F3BCC909L) >>> 11) * 0x1p-53;
            int index = 0;
            while (index < sizes.length - 1 && point >= bounds[index]) {
                index++;
            }
            return sizes[index];
        };
    }
}
