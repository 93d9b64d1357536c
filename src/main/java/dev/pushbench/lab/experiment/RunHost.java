package dev.pushbench.lab.experiment;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Run;
import java.util.Optional;
import org.apiguardian.api.API;

/** All that the driver of one run needs of its experiment. */
@API(status = INTERNAL)
public interface RunHost {
    /** Empty if the run's server could not be had, which is then its recorded result. */
    Optional<Run> begin(RunSpec spec, Observer observer);

    void record(RunResult run);
}
