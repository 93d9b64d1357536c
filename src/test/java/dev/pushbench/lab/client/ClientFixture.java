package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One of the lab's clients and a port, at which the test plays the server. It notes all that the client reports. */
@Timeout(60)
public abstract class ClientFixture implements Inbox, Receipts, RecoveryListener {
    public static final int PATIENCE_MILLIS = 20_000;

    /** The parts of a target file that a test does not give. */
    private static final Map<String, String> USUAL = Map.of(
            "url", "http://127.0.0.1:PORT",
            "ws", "/socket",
            "sse", "/events",
            "long-poll", "{url: /wait, answers-at-once: true}",
            "publish", "{http: /publish}");

    @TempDir
    public Path folder;

    public final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    public final List<String> hints = new CopyOnWriteArrayList<>();
    public final Loops loops = new Loops(1);
    public final EventLoop loop = loops.next();
    public final Traffic traffic = new Traffic();
    public ServerSocket server;
    public InputBudget budget = InputBudget.ofThisProcess();
    public Target target;
    public Site site;
    public Clients clients;

    private final List<AutoCloseable> sockets = new ArrayList<>();

    @BeforeEach
    public void listenOnLoopback() throws IOException {
        server = listen();
    }

    @AfterEach
    public void closeAll() throws Exception {
        loops.close();
        for (AutoCloseable socket : sockets) {
            socket.close();
        }
    }

    public ServerSocket listen() throws IOException {
        ServerSocket socket = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        socket.setSoTimeout(PATIENCE_MILLIS);
        sockets.add(socket);
        return socket;
    }

    public RawConnection accept() throws IOException {
        return accept(server);
    }

    public RawConnection accept(ServerSocket listener) throws IOException {
        Socket socket = listener.accept();
        sockets.add(socket);
        return new RawConnection(socket);
    }

    /** Takes a run's options, and lines of a target file. */
    public void target(String options, String... lines) throws IOException {
        Map<String, String> keys = new HashMap<>(USUAL);
        Stream.of(lines).map(line -> line.split(": ", 2)).forEach(pair -> keys.put(pair[0], pair[1]));
        String text = keys.entrySet().stream()
                .map(key -> key.getKey() + ": " + key.getValue().replace("PORT", "" + server.getLocalPort()) + "\n")
                .collect(Collectors.joining());
        target = TargetFile.read(Files.writeString(folder.resolve("target.yaml"), text), Map.of());
        ClientOptions clientOptions =
                ClientOptions.of(Specs.run("reconnect-delay=10ms " + options).settings());
        site = new Site(target, Variables.NONE, clientOptions, budget);
        clients = new Clients(site, 1, loop, traffic, this, null);
    }

    public ClientContext context() {
        return clients.on("news");
    }

    public Connection subscribe(Transport transport) {
        return open(clients.subscriber(transport.traits(), "news", this, Duration.ofMillis(10), 0));
    }

    /** A publisher by HTTP that has connected. */
    public Sender publisher() {
        Sender sender = open(clients.httpPublisher("news", this).orElseThrow());
        expect("open");
        return sender;
    }

    public void publish(Sender sender, String message, int ticket) {
        loop.execute(() -> sender.send(message.getBytes(UTF_8), ticket));
    }

    public <T extends Connection> T open(T connection) {
        loop.execute(() -> connection
                .open()
                .whenComplete((done, failure) ->
                        events.add(failure == null ? "open" : "failed: " + LabException.describe(failure))));
        return connection;
    }

    public String next() {
        try {
            return requireNonNull(events.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS), "the client reported nothing");
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public void expect(String... reports) {
        for (String report : reports) {
            assertThat(next()).isEqualTo(report);
        }
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        if (to > from) {
            events.add(new String(bytes, from, to - from, UTF_8));
        }
        return 0;
    }

    @Override
    public void gap(long missed) {
        events.add("gap of " + missed);
    }

    @Override
    public void broke(String cause) {
        events.add("broke: " + cause);
    }

    @Override
    public void acknowledged(int ticket) {
        events.add("acknowledged " + ticket);
    }

    @Override
    public void resent(int ticket) {
        events.add("resent " + ticket);
    }

    @Override
    public void refused(int ticket, String cause) {
        events.add("refused: " + cause);
    }

    @Override
    public void refused(String cause) {
        events.add("still away: " + cause);
    }

    @Override
    public void unanswered(int ticket, String cause) {
        events.add("unanswered: " + cause);
    }

    @Override
    public void carried(int ticket) {}

    @Override
    public void senderBroke(String cause) {}

    @Override
    public void senderReady() {}

    @Override
    public void cutOff(String cause) {}

    @Override
    public void back(long nanosAway) {
        events.add("back");
    }

    @Override
    public void retried(String cause) {}

    @Override
    public void gaveUp(String cause) {
        events.add("gave up");
    }

    @Override
    public void noticed(String hint) {
        hints.add(hint);
    }
}
