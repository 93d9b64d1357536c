package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Starts a WebRTC gateway as a child process, on the server's cores and on this JVM's class path. */
public final class GatewayLauncher {
    /** The topic at which this lab's gateway takes offers. There is one gateway at a time. */
    public static final String MAILBOX = "gateway-" + UUID.randomUUID();

    private static final String MAIN_CLASS = "dev.pushbench.lab.gateway.GatewayMain";

    private GatewayLauncher() {}

    /** Gives a server whose address is the service's and whose costs are the gateway's. Closing it closes both. */
    public static Server start(GatewayMode mode, Server service, Settings settings, Cores.Share share, Path folder) {
        List<String> terms = new ArrayList<>(List.of("-XX:MarkSweepDeadRatio=0"));
        if (!share.pinned()) {
            terms.add("-XX:ActiveProcessorCount=" + share.count());
        }
        terms.addAll(List.of(settings.find(Setting.SERVER_JVM).orElse("-Xmx1g").split("\\s+", -1)));
        int port = Ports.free();
        List<String> command = new ArrayList<>(share.launcher());
        command.addAll(Jvm.command());
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.addAll(terms);
        command.addAll(List.of(MAIN_CLASS, mode.name(), service.url().toString(), MAILBOX, String.valueOf(port)));
        Path log = folder.resolve("gateway.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        try {
            ChildServer child = new ChildServer(
                    builder.start(), "gateway: java " + String.join(" ", terms), share, log, true, service::close);
            Server gateway =
                    Server.own(TargetFile.own(URI.create("http://127.0.0.1:" + port), null), null, child, null);
            ServerLauncher.awaitHealth(gateway, folder);
            return new Server(service.target(), service.variables(), gateway.nodes(), gateway.actuator(), null);
        } catch (IOException e) {
            service.close();
            throw new LabException("cannot start the gateway: " + e, e);
        }
    }
}
