package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** One group of a run, as the run that it would be by itself. */
@API(status = INTERNAL)
public record GroupSpec(String name, RunSpec spec) {}
