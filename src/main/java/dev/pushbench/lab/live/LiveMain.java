package dev.pushbench.lab.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.report.Standing;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Serves the standings that come on standard input, one a line. It ends when they do, so it never outlives the lab. */
final class LiveMain {
    static final String LISTENING = "listening ";
    static final String FAILED = "failed ";

    private LiveMain() {}

    public static void main(String[] args) {
        try (LiveServer server = new LiveServer(Integer.parseInt(args[0]))) {
            System.out.println(LISTENING + server.url());
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .map(Standing::fromJson)
                    .forEach(server::show);
        } catch (IOException e) {
            System.out.println(FAILED + e.getMessage());
        }
    }
}
