package dev.pushbench.lab.targetfile;

/** @deprecated use {@link TargetLocator} */
@Deprecated
public final class Shelf {
    private Shelf() {}

    public static Target find(String nameOrFile) {
        return TargetLocator.find(nameOrFile);
    }
}
