package dev.pushbench.lab.experiment;

import dev.pushbench.lab.Version;

/** Which pushbench this is. */
public final class Build {
    private Build() {}

    public static String version() {
        return Version.number();
    }
}
