package dev.pushbench.lab.plan;

import java.nio.file.Path;

/** How a plan refers to the servers it measures: by a shipped target's name, or by a file. */
public final class TargetNames {
    public static final String OWN = "pushbench";

    /** The server at a plan's url. */
    public static final String EXTERNAL = "external";

    private TargetNames() {}

    public static boolean isFile(String nameOrFile) {
        return nameOrFile.matches(".*[./\\\\].*");
    }

    public static Path pathOf(String nameOrFile) {
        return Options.path(Setting.TARGETS.key(), nameOrFile);
    }

    /** What results call a target: its file's name, or its folder's if the file is {@code target.yaml}. */
    public static String nameOf(String nameOrFile) {
        if (!isFile(nameOrFile)) {
            return nameOrFile;
        }
        Path path = pathOf(nameOrFile).toAbsolutePath().normalize();
        String name = String.valueOf(path.getFileName()).replaceFirst("(?i)(?<=.)\\.ya?ml$", "");
        Path folder = path.getParent();
        return name.equals("target") && folder != null && folder.getFileName() != null
                ? folder.getFileName().toString()
                : name;
    }
}
