package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.ScenarioTraits;
import org.apiguardian.api.API;

/** A scenario. Its class is registered in {@code META-INF/services} under {@link ScenarioTraits}. */
@API(status = INTERNAL)
public interface ScenarioDefinition extends ScenarioTraits {
    /** Adds the run's topics and participants. The same spec must always give the same ones. */
    void build(RunSpec spec, TopologyBuilder topology);
}
