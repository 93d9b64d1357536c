package dev.pushbench.lab.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import dev.pushbench.rtc.NativeLibrary;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The gateway's process. It serves the few Actuator pages that the lab reads, and ends when its input does. */
public final class GatewayMain {
    private GatewayMain() {}

    /** Takes the mode, the service's URL, the mailbox, and the loopback port for its pages. */
    public static void main(String[] args) throws IOException {
        NativeLibrary.require();
        String token = System.getenv("PUSHBENCH_TOKEN");
        Site service = new Site(
                TargetFile.own(URI.create(args[1]), token == null || token.isEmpty() ? null : token),
                Variables.NONE,
                ClientOptions.once(Duration.ofSeconds(30)));
        EventLoop loop = new Loops(1).next();
        GatewayMeters meters = new GatewayMeters();
        Clients clients = new Clients(service, 1, loop, new Traffic(), RecoveryListener.IGNORED, null);
        Gateway gateway = new Gateway(GatewayMode.valueOf(args[0]), clients, args[2], loop, meters);
        CompletableFuture.supplyAsync(gateway::open, loop).join().join();

        HttpServer pages = HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Integer.parseInt(args[3])),
                0);
        serve(pages, "health", () -> "{\"status\":\"UP\"}");
        serve(pages, "prometheus", meters::prometheus);
        serve(pages, "gc", GatewayMain::collectGarbage);
        pages.start();

        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }

    private static String collectGarbage() {
        ManagementFactory.getMemoryMXBean().gc();
        return "{\"heapBytes\":"
                + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + "}";
    }

    private static void serve(HttpServer pages, String endpoint, Supplier<String> content) {
        pages.createContext("/actuator/" + endpoint, exchange -> {
            try (exchange) {
                byte[] body = content.get().getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }
}
