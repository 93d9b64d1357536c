package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The processes of a target, and what they need.
 *
 * @param folder where commands run
 * @param ports the variables that each stand for a free port
 */
public record Deployment(
        Path folder,
        @Nullable Prerequisite runtime,
        @Nullable Install install,
        List<Part> parts,
        Set<String> ports) {

    static Deployment none(Path folder) {
        return new Deployment(folder, null, null, List.of(), Set.of());
    }

    /** Whether the lab starts anything. */
    public boolean starts() {
        return parts.stream().anyMatch(part -> part.command != null);
    }

    /** Whether the variable stands in a command or its environment. */
    @API(status = INTERNAL)
    public boolean uses(String variable) {
        return parts.stream()
                .flatMap(part -> Stream.concat(
                        part.command == null ? Stream.empty() : part.command.words.stream(),
                        part.environment.values().stream()))
                .anyMatch(word -> word.uses(variable));
    }

    /**
     * A program and its arguments, which no shell sees.
     *
     * @param written as in the file, with secrets hidden
     */
    public record Command(List<Template> words, String written) {}

    /** A command that succeeds and prints a version if the runtime is there, and what to do if it is not. */
    public record Prerequisite(Command check, String hint) {}

    /** A command that is run when the file it creates is missing or out of date. */
    public record Install(Command command, @Nullable Path creates) {}

    /**
     * One process, with each way there is to read its cost.
     *
     * @param ready a port or a URL that answers once it has started
     */
    public record Part(
            String name,
            @Nullable Command command,
            Map<String, Template> environment,
            @Nullable Template ready,
            @Nullable Long pid,
            @Nullable Scrape prometheus,
            @Nullable Template redis) {}

    /** A Prometheus endpoint, with the names of its metrics where they are not the usual ones. */
    public record Scrape(
            Protocol.Route route,
            @Nullable String cpuSeconds,
            @Nullable String memoryBytes) {}
}
