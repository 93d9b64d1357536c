package dev.pushbench.lab.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.plan.TextFile;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.TargetLocator;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A plan file with all that it refers to.
 *
 * @param planPath where the plan stands among the files, which keep their places relative to it
 * @param files the others, by path
 * @param environment the variables that its targets name
 */
record PlanBundle(String planPath, String planText, Map<String, byte[]> files, Map<String, String> environment) {
    /** Kubernetes takes a Secret of 1 MiB, and the key needs some of it. */
    private static final int MOST_KILOBYTES = 1000;

    private static final String TOKEN = "PUSHBENCH_TOKEN";

    static PlanBundle of(Path planFile, Plan plan, Map<String, String> variables) {
        Set<Path> named = new TreeSet<>();
        Map<String, String> environment = new TreeMap<>();
        StringBuilder texts = new StringBuilder(TextFile.read(planFile, MOST_KILOBYTES));
        String planText = texts.toString();
        for (RunSpec cell : plan.cells()) {
            cell.certificates().ifPresent(named::add);
            cell.groups()
                    .forEach(group -> group.spec()
                            .settings()
                            .find(Setting.TEMPLATE)
                            .map(Path::of)
                            .ifPresent(named::add));
        }
        Optional<String> url = plan.settings().find(Setting.URL);
        url.map(URI::create).ifPresent(PlanBundle::requireRemote);
        url.map(unused -> variables.get(TOKEN)).ifPresent(token -> environment.put(TOKEN, token));
        for (String written : targets(plan)) {
            Path file = TargetLocator.locate(written);
            Target target = TargetFile.read(file, variables);
            requireRunning(target);
            Target.Origin origin = requireNonNull(target.origin());
            Stream.of(file, origin.users(), target.certificates())
                    .filter(Objects::nonNull)
                    .forEach(named::add);
            environment.putAll(origin.environment());
            texts.append(origin.text());
        }
        List<Path> all = named.stream().map(PlanBundle::absolute).toList();
        Path root = commonFolder(absolute(planFile), all);
        Map<String, byte[]> files = new TreeMap<>();
        for (Path file : all) {
            if (texts.indexOf(file.toString()) >= 0 || texts.indexOf("~/") >= 0) {
                throw new LabException(file + " will be elsewhere in a pod, so name every file by a relative path");
            }
            files.put(within(root, file), TextFile.read(file, MOST_KILOBYTES).getBytes(UTF_8));
        }
        if (files.values().stream().mapToLong(bytes -> bytes.length).sum() > MOST_KILOBYTES * 1024) {
            throw new LabException(
                    "the plan's files have more than the " + MOST_KILOBYTES + " KB that fit in a Secret");
        }
        return new PlanBundle(within(root, absolute(planFile)), planText, files, environment);
    }

    private static List<String> targets(Plan plan) {
        if (plan.cells().stream().anyMatch(cell -> cell.target().equals(TargetNames.OWN))) {
            throw new LabException(
                    "workers need a server that is already running; give the plan a url, or targets that have no command");
        }
        return plan.cells().stream()
                .map(cell -> cell.settings().text(Setting.TARGETS))
                .filter(written -> !written.equals(TargetNames.OWN))
                .distinct()
                .toList();
    }

    private static void requireRunning(Target target) {
        if (target.deployment().starts()) {
            throw new LabException("target " + target.name()
                    + " has a command, and workers need a server that is already running; deploy it, and give its url");
        }
        requireRemote(Addresses.base(target, port -> "1"));
    }

    /** The name is not looked up, since only the cluster may know it. */
    private static void requireRemote(URI url) {
        if (Addresses.host(url).matches("(.*\\.)?localhost|127(\\.\\d+){3}|::1")) {
            throw new LabException(
                    "the server is at " + url + ", which for a pod is itself; give an address that pods reach");
        }
    }

    private static Path absolute(Path file) {
        return file.toAbsolutePath().normalize();
    }

    private static Path commonFolder(Path plan, List<Path> others) {
        return Stream.iterate(plan.getParent(), Objects::nonNull, Path::getParent)
                .filter(folder -> others.stream().allMatch(file -> file.startsWith(folder)))
                .findFirst()
                .orElseThrow(() -> new LabException("the plan's files must be on one drive"));
    }

    private static String within(Path root, Path file) {
        return root.relativize(file).toString().replace(File.separatorChar, '/');
    }

    @Override
    public String toString() {
        return planPath;
    }
}
