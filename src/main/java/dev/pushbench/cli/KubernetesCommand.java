package dev.pushbench.cli;

import dev.pushbench.lab.kubernetes.Manifests;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "kubernetes",
        description = "Prints the manifests that run a plan on workers in a cluster.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class KubernetesCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Option(
            names = "--plan",
            required = true,
            paramLabel = "FILE",
            description = "A plan whose server is already running.")
    private Path plan;

    @Option(names = "--workers", required = true, paramLabel = "N", description = "How many pods make the load.")
    private int workers;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Built from docker/lab.Dockerfile. Default: ${DEFAULT-VALUE}.")
    private String image = "pushbench-lab";

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What the objects' names begin with. Default: ${DEFAULT-VALUE}.")
    private String name = "pushbench";

    @Option(
            names = "--cores",
            paramLabel = "N",
            description = "The cores that each worker requests. Default: ${DEFAULT-VALUE}.")
    private int cores = 2;

    @Option(names = "--quick", description = "The plan's short form.")
    private boolean quick;

    @Override
    public Integer call() {
        String manifests = Manifests.of(new Manifests.Order(plan, workers, name, image, cores, quick), System.getenv());
        command.commandLine().getOut().print(manifests);
        command.commandLine().getOut().flush();
        return Exit.OK;
    }
}
