package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RedisInfoTest {
    /** Answers one connection, and gives the words that it was sent. */
    private static Future<List<String>> answer(ServerSocket server, String reply) {
        FutureTask<List<String>> words = new FutureTask<>(() -> {
            try (Socket client = server.accept()) {
                List<String> heard = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .filter(line -> !line.matches("[*$]\\d+"))
                        .takeWhile(line -> !line.equals("QUIT"))
                        .toList();
                client.getOutputStream().write(reply.getBytes(UTF_8));
                return heard;
            }
        });
        new Thread(words).start();
        return words;
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @Test
    void logsInAndLeavesOutItsOwnCommands() throws Exception {
        try (ServerSocket server = listen()) {
            RedisInfo redis = new RedisInfo("redis://me:p@ss:1@localhost:" + server.getLocalPort() + "/0");

            Future<List<String>> words = answer(server, "+OK\r\n$30\r\ntotal_commands_processed:100\r\n");
            Meters before = redis.read();
            answer(server, "+OK\r\n$30\r\ntotal_commands_processed:143\r\n");

            assertThat(words.get()).containsExactly("AUTH", "me", "p@ss:1", "INFO");
            assertThat(redis.read().since(before, RedisInfo.COMMANDS)).isEqualTo(40);
        }
    }

    @Test
    void aRefusalIsNamed() throws IOException {
        try (ServerSocket server = listen()) {
            answer(server, "-NOAUTH Authentication required.\r\n");

            assertThatThrownBy(new RedisInfo("localhost:" + server.getLocalPort())::read)
                    .hasMessage("Redis answered NOAUTH");
        }
    }
}
