package dev.pushbench.lab.worker;

import java.util.Optional;

/** A worker that is always there, and answers as a test says. */
abstract class SimulatedLink implements WorkerLink {
    private final String name;

    SimulatedLink(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public boolean mayShareClock() {
        return true;
    }

    @Override
    public Optional<String> departure() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
