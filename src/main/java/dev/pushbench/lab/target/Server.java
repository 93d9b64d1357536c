package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/**
 * The server under test.
 *
 * @param child its process, if the lab started it
 */
public record Server(
        URI url, @Nullable String token, @Nullable ChildServer child) implements AutoCloseable {
    private static final int REACH_TIMEOUT_MILLIS = 5000;

    /** A server that is already running. */
    public static Server reach(URI url, @Nullable String token) {
        if (token != null && !token.matches("[!-~]{1,4096}")) {
            throw new LabException("PUSHBENCH_TOKEN must be 1 to 4,096 printable ASCII characters with no spaces");
        }
        try (Socket socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(url.getHost(), url.getPort() < 0 ? 80 : url.getPort()), REACH_TIMEOUT_MILLIS);
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "unknown host" : LabException.describe(e);
            throw new LabException(
                    "cannot reach " + url + " (" + cause + "); start that server, correct url, or leave url out", e);
        }
        return new Server(url, token, null);
    }

    public Actuator actuator() {
        return new Actuator(url, token);
    }

    /** Null unless the lab can see the server's process. */
    public ProcessTree.@Nullable Usage usage() {
        return child == null ? null : child.usage();
    }

    /** Why the server ended; null while it runs, or if the lab cannot tell. */
    public @Nullable String exit() {
        return child == null ? null : child.exit();
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
        }
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
