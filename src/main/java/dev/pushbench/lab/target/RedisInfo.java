package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Redis server's own counters. */
final class RedisInfo {
    static final String COMMANDS = "total_commands_processed";

    private static final Pattern ADDRESS =
            Pattern.compile("(?:redis://)?(?:(?:([^:]*):)?(.*)@)?([\\w.-]+)(?::(\\d{1,5}))?(?:/\\d*)?");
    private static final Pattern COUNTER = Pattern.compile("(\\w+):(\\d+(?:\\.\\d+)?)");
    private static final int TIMEOUT_MILLIS = 5000;
    private static final int MOST_LINES = 5000;

    final InetSocketAddress address;

    private final String request;
    private final int commandsPerRead;
    private long ownCommands;

    RedisInfo(String url) {
        Matcher parts = ADDRESS.matcher(url.strip());
        int port = !parts.matches() ? -1 : parts.group(4) == null ? 6379 : Integer.parseInt(parts.group(4));
        if (port < 0 || port > 65_535) {
            throw new LabException("redis: write it as host:port or redis://user:password@host:port");
        }
        address = new InetSocketAddress(parts.group(3), port);
        List<String> login = new ArrayList<>(List.of("AUTH"));
        if (parts.group(1) != null && !parts.group(1).isEmpty()) {
            login.add(parts.group(1));
        }
        login.add(parts.group(2));
        commandsPerRead = parts.group(2) == null ? 2 : 3;
        request = (parts.group(2) == null ? "" : command(login)) + command(List.of("INFO")) + command(List.of("QUIT"));
    }

    private static String command(List<String> words) {
        StringBuilder command = new StringBuilder("*" + words.size() + "\r\n");
        words.forEach(word -> command.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n"));
        return command.toString();
    }

    /** The count of commands leaves out those of earlier readings. */
    synchronized Meters read() {
        try (Socket socket = new Socket()) {
            socket.connect(address, TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            Map<String, Double> counters = countersIn(socket.getInputStream());
            counters.computeIfPresent(COMMANDS, (name, count) -> count - ownCommands);
            ownCommands += commandsPerRead;
            return new Meters(counters);
        } catch (IOException e) {
            throw new LabException("Redis cannot be read: " + LabException.describe(e), e);
        }
    }

    static Map<String, Double> countersIn(InputStream in) throws IOException {
        BufferedReader reply = new BufferedReader(new InputStreamReader(in, UTF_8));
        Map<String, Double> counters = new HashMap<>();
        for (int lines = 0; lines < MOST_LINES; lines++) {
            String line = reply.readLine();
            if (line == null) {
                break;
            }
            if (line.startsWith("-")) {
                throw new LabException("Redis answered " + line.substring(1).replaceFirst(" .*", ""));
            }
            Matcher counter = COUNTER.matcher(line);
            if (counter.matches()) {
                counters.put(counter.group(1), Double.valueOf(counter.group(2)));
            }
        }
        return counters;
    }
}
