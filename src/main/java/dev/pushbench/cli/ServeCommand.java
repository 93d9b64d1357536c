package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.target.ServerLauncher;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs the server in this process, so that signals and JVM flags reach it, but on none of the lab's jars. */
@Command(name = "serve", description = "Starts the server, until Ctrl-C.")
final class ServeCommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "SETTING",
            description = "Spring Boot settings, such as --server.port=9000 or --pushbench.engine=reactor.")
    private List<String> settings = new ArrayList<>();

    @Override
    public Integer call() throws IOException, ReflectiveOperationException, InterruptedException {
        settings.forEach(ServeCommand::requireSetting);
        ClassLoader server = new URLClassLoader(serverJars(), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(server);
        try {
            server.loadClass("dev.pushbench.server.PushbenchServer")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) settings.toArray(String[]::new));
        } catch (InvocationTargetException explainedBySpring) {
            return Exit.FAILED;
        }
        // The server's own shutdown hook ends it; returning would exit now.
        new CountDownLatch(1).await();
        return Exit.OK;
    }

    /** Spring Boot would pass over anything else without a word. */
    private static void requireSetting(String argument) {
        if (!argument.matches("(?s)--([^=]+\\.[^=]+|debug|trace)(=.*)?")) {
            throw new LabException(
                    Spelling.quote(argument)
                            + " is not a setting; write one as --server.port=9000, and see docs/configuration.md for their names");
        }
    }

    private static URL[] serverJars() throws IOException {
        String path = System.getProperty(ServerLauncher.CLASS_PATH, "");
        if (!path.endsWith("*")) {
            throw new LabException(
                    "serve works through bin/pushbench; in a checkout, use java -jar target/pushbench.jar");
        }
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> folder =
                Files.newDirectoryStream(Path.of(path.substring(0, path.length() - 1)), "*.jar")) {
            for (Path jar : folder) {
                jars.add(jar.toUri().toURL());
            }
        }
        return jars.toArray(URL[]::new);
    }
}
