package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import java.util.EnumSet;

/** Drives a run, and holds the faults that it shows to those who watch against its audit. */
final class Watched {
    private Watched() {}

    static RunResult drive(Run run) {
        RunResult result = PlainDriver.drive(run);
        Snapshot last = run.snapshot();
        Delivery audited = result.delivery();
        if (audited != null && last.failedPublishes() == 0 && result.recovery().publishRetries() == 0) {
            boolean numbered = result.feed() == null || result.feed().bySequence();
            assertThat(last.faults().get(Fault.LOST)).as("missing").isBetween(0L, audited.lost());
            if (numbered) {
                assertThat(last.faults().get(Fault.LOST)).as("missing").isGreaterThanOrEqualTo(audited.skipped());
            }
            EnumSet.complementOf(EnumSet.of(Fault.LOST))
                    .forEach(fault -> assertThat(last.faults()).containsEntry(fault, fault.count(audited)));
        }
        return result;
    }
}
