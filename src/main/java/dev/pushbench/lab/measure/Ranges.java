package dev.pushbench.lab.measure;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A set of sequence numbers, kept as sorted ranges so that an unbroken run of any length takes two ints. */
public final class Ranges {
    /** Starts and exclusive ends in turn, strictly rising. */
    private int[] bounds = new int[2];

    private int length;

    public static Ranges of(int from, int to) {
        Ranges ranges = new Ranges();
        ranges.add(from, to);
        return ranges;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Ranges ofBounds(int[] bounds) {
        Ranges ranges = new Ranges();
        for (int i = 0; i + 1 < bounds.length; i += 2) {
            ranges.add(bounds[i], bounds[i + 1]);
        }
        return ranges;
    }

    @JsonValue
    int[] bounds() {
        return Arrays.copyOf(bounds, length);
    }

    public void add(int value) {
        add(value, value + 1);
    }

    public void add(int from, int to) {
        set(from, to, true);
    }

    /** Returns whether the value was there. */
    public boolean remove(int value) {
        boolean present = contains(value);
        if (present) {
            set(value, value + 1, false);
        }
        return present;
    }

    public boolean contains(int value) {
        return boundsUpTo(value) % 2 == 1;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    /** Only for a set that is not empty. */
    public int removeFirst() {
        int first = bounds[0];
        remove(first);
        return first;
    }

    public long size() {
        return countFrom(0);
    }

    long countFrom(int least) {
        long count = 0;
        for (int i = 0; i < length; i += 2) {
            count += Math.max(0, bounds[i + 1] - Math.max(bounds[i], least));
        }
        return count;
    }

    public Ranges plus(Ranges other) {
        return copyWith(other, true);
    }

    public Ranges minus(Ranges other) {
        return copyWith(other, false);
    }

    public Ranges intersect(Ranges other) {
        return minus(minus(other));
    }

    /** Gives the values in rising order, until the visitor returns false. */
    public void forEachWhile(IntPredicate visitor) {
        for (int i = 0; i < length; i += 2) {
            for (int value = bounds[i]; value < bounds[i + 1]; value++) {
                if (!visitor.test(value)) {
                    return;
                }
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Ranges ranges && Arrays.equals(bounds(), ranges.bounds());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds());
    }

    private Ranges copyWith(Ranges other, boolean present) {
        Ranges copy = new Ranges();
        copy.bounds = bounds.clone();
        copy.length = length;
        for (int i = 0; i < other.length; i += 2) {
            copy.set(other.bounds[i], other.bounds[i + 1], present);
        }
        return copy;
    }

    /** Drops the bounds within from..to, and puts one at either end where membership then changes. */
    private void set(int from, int to, boolean present) {
        if (from >= to) {
            return;
        }
        int left = boundsUpTo(from - 1);
        int right = boundsUpTo(to);
        boolean changesAtFrom = (left % 2 == 1) != present;
        boolean changesAtTo = (right % 2 == 1) != present;
        int tail = left + (changesAtFrom ? 1 : 0) + (changesAtTo ? 1 : 0);
        int newLength = tail + length - right;
        if (newLength > bounds.length) {
            bounds = Arrays.copyOf(bounds, newLength * 2);
        }
        System.arraycopy(bounds, right, bounds, tail, length - right);
        if (changesAtFrom) {
            bounds[left] = from;
        }
        if (changesAtTo) {
            bounds[tail - 1] = to;
        }
        length = newLength;
    }

    private int boundsUpTo(int value) {
        int found = Arrays.binarySearch(bounds, 0, length, value);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
