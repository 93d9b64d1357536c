package dev.pushbench.lab.monitor;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A recording of any length in fixed memory: when it is full, neighbours merge and the steps double. */
public final class Trace {
    static final int CAPACITY = 512;

    private final List<Reading> steps = new ArrayList<>();
    private long readingsPerStep = 1;
    private long readingsInLastStep;
    private double peakCpuCores;

    void add(Reading reading) {
        peakCpuCores = Math.max(peakCpuCores, reading.cpuCores());
        if (readingsInLastStep > 0) {
            steps.set(steps.size() - 1, steps.get(steps.size() - 1).followedBy(reading));
        } else {
            steps.add(reading);
        }
        readingsInLastStep = (readingsInLastStep + 1) % readingsPerStep;
        if (readingsInLastStep == 0 && steps.size() == CAPACITY) {
            for (int pair = 0; pair < CAPACITY / 2; pair++) {
                steps.set(pair, steps.get(2 * pair).followedBy(steps.get(2 * pair + 1)));
            }
            steps.subList(CAPACITY / 2, CAPACITY).clear();
            readingsPerStep *= 2;
        }
    }

    public List<Reading> steps() {
        return List.copyOf(steps);
    }

    /** Everything as one stretch; empty if nothing was read. */
    public Optional<Reading> whole() {
        return steps.stream().reduce(Reading::followedBy);
    }

    public double peakCpuCores() {
        return peakCpuCores;
    }
}
