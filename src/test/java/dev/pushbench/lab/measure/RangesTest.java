package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RangesTest {
    @Property(seed = "1", tries = 300)
    void behavesLikeABitSet(@ForAll long seed) {
        Random random = new Random(seed);
        Ranges ranges = new Ranges();
        BitSet model = new BitSet();
        for (int step = 0; step < 40; step++) {
            int from = random.nextInt(60);
            if (random.nextBoolean()) {
                int to = from + random.nextInt(6);
                ranges.add(from, to);
                model.set(from, to);
            } else {
                assertThat(ranges.remove(from)).isEqualTo(model.get(from));
                model.clear(from);
            }
            assertThat(members(ranges)).isEqualTo(model.stream().boxed().toList());
            assertThat(ranges.countFrom(from)).isEqualTo(model.get(from, 100).cardinality());
            assertThat(ranges.isEmpty()).isEqualTo(model.isEmpty());
        }
    }

    @Property(seed = "2", tries = 300)
    void combinesLikeSets(
            @ForAll @Size(max = 30) Set<@IntRange(max = 40) Integer> a,
            @ForAll @Size(max = 30) Set<@IntRange(max = 40) Integer> b) {
        assertThat(members(of(a).plus(of(b)))).isEqualTo(where(n -> a.contains(n) || b.contains(n)));
        assertThat(members(of(a).minus(of(b)))).isEqualTo(where(n -> a.contains(n) && !b.contains(n)));
        assertThat(members(of(a).intersect(of(b)))).isEqualTo(where(n -> a.contains(n) && b.contains(n)));
    }

    private static Ranges of(Set<Integer> values) {
        Ranges ranges = new Ranges();
        values.forEach(ranges::add);
        return ranges;
    }

    private static List<Integer> members(Ranges ranges) {
        return where(ranges::contains);
    }

    private static List<Integer> where(IntPredicate test) {
        return IntStream.range(0, 100).filter(test).boxed().toList();
    }
}
