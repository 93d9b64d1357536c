package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/**
 * One value of a setting such as {@code room-sizes}, in its standard spelling.
 *
 * @param part from 0 to 1
 */
@API(status = INTERNAL)
public record Share(String value, double part) {
    /** Splits a total in proportion. No share is left with nothing while another can spare one. */
    public static int[] apportion(int total, List<Share> shares) {
        int[] counts = shares.stream()
                .mapToInt(share -> (int) (share.part * total + 1e-9))
                .toArray();
        Comparator<Integer> bySurplus =
                Comparator.comparingDouble(index -> counts[index] - shares.get(index).part * total);
        List<Integer> indexes = IntStream.range(0, counts.length).boxed().toList();
        for (int left = total - IntStream.of(counts).sum(); left > 0; left--) {
            counts[Collections.min(indexes, bySurplus)]++;
        }
        for (int index : indexes) {
            if (counts[index] == 0) {
                indexes.stream()
                        .filter(other -> counts[other] > 1)
                        .max(bySurplus)
                        .ifPresent(giver -> {
                            counts[giver]--;
                            counts[index]++;
                        });
            }
        }
        return counts;
    }

    /** The same proportions with a sum of 1. Three times 33% is near enough. */
    static List<Share> ofWhole(List<Share> shares) {
        double sum = shares.stream().mapToDouble(Share::part).sum();
        if (Math.abs(sum - 1) > 0.01 + 1e-9) {
            throw new LabException("the shares add up to " + Unit.SHARE.print(sum) + ", and must make 100%");
        }
        return shares.stream()
                .map(share -> new Share(share.value, share.part / sum))
                .toList();
    }
}
