package dev.pushbench.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The commands with which each help begins. */
final class Examples {
    private static final String SECTION = "examples";
    private static final Map<String, String> BY_COMMAND = Map.ofEntries(
            Map.entry("pushbench", """
            # Which transport suits my traffic?
            pushbench run --scenario broadcast --clients 500 --rate 10/s
            # Does my own server deliver every message?
            pushbench init sse http://localhost:8080/events
            pushbench check target.yaml
            pushbench run --target target.yaml
            # What else can a command do?
            pushbench run --help
            """),
            Map.entry("run", """
            # Compare the transports on pushbench's own server
            pushbench run
            # Try two of them with 100 and with 1,000 clients
            pushbench run --scenario broadcast --transports ws,sse --clients 100,1000
            # Audit your own server, and fail the build if it is slow
            pushbench run --target shop.yaml --objective p99=100ms --fail-on objective
            # Find the most clients that a server holds
            pushbench run --scenario broadcast --transports ws --search 500..20000
            # See what a built-in plan would run, and for how long
            pushbench run --plan soak --dry-run
            """),
            Map.entry("serve", "pushbench serve --server.port=9000"),
            Map.entry("init", "pushbench init stomp ws://localhost:8080/ws --out shop.yaml"),
            Map.entry("check", "pushbench check shop.yaml"),
            Map.entry("plans", "pushbench plans rooms > my-plan.yaml"),
            Map.entry("report", "pushbench report results/monday --out site"),
            Map.entry("compare", "pushbench compare results/old results/new --tolerance p99=20%"),
            Map.entry("trend", "pushbench trend results/monday results/tuesday results/wednesday --out site"),
            Map.entry("monitor", "pushbench monitor --pid 4242 --interval 1s --duration 8h"),
            Map.entry("worker", "pushbench worker --listen 10.0.0.5:7800 --worker-keys keys"),
            Map.entry("certificates", "pushbench certificates keys"),
            Map.entry("kubernetes", "pushbench kubernetes --plan shop.yaml --workers 20 > job.yaml"),
            Map.entry("completion", """
            # Put this line in ~/.bashrc or ~/.zshrc
            source <(pushbench completion)
            """));

    private Examples() {}

    static void addTo(CommandLine command) {
        String examples = BY_COMMAND.get(command.getCommandName());
        if (examples != null) {
            List<String> sections = new ArrayList<>(command.getHelpSectionKeys());
            sections.add(sections.indexOf(UsageMessageSpec.SECTION_KEY_DESCRIPTION) + 1, SECTION);
            UsageMessageSpec usage = command.getCommandSpec().usageMessage().sectionKeys(sections);
            usage.sectionMap()
                    .put(
                            SECTION,
                            help -> help.createHeading("%nExamples:%n")
                                    + (examples.indent(2) + "\n").replace("\n", System.lineSeparator()));
        }
        command.getSubcommands().values().forEach(Examples::addTo);
    }
}
