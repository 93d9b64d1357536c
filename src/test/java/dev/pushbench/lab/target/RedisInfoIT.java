package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.targetfile.Addresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reads a real Redis, which has a plain port and one for TLS. */
@Timeout(120)
class RedisInfoIT {
    private static final String TARGET = """
            url: http://127.0.0.1:${port}
            protocol: pushbench
            processes:
              redis:
                command: >-
                  redis-server --bind 127.0.0.1 --port ${port} --tls-port ${port.tls} --dir ${scratch}
                  --tls-cert-file ${certificate} --tls-key-file ${private-key} --tls-auth-clients no
                  --requirepass s3cret --user me on >p@ss:1 +info +client
                redis: rediss://:s3cret@127.0.0.1:${port.tls}
            """;

    @TempDir
    static Path folder;

    private static Server server;

    @BeforeAll
    static void start() throws IOException {
        Installed.require("redis-server");
        server = Specs.server(Files.writeString(folder.resolve("redis.yaml"), TARGET));
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static String plain(String login) {
        return "redis://" + login + "127.0.0.1:" + server.url().getPort();
    }

    private static String tls(String host) {
        return "rediss://:s3cret@" + host + ":" + server.variables().get("port.tls");
    }

    @Test
    void aTargetIsReadOverTlsAndItsOwnReadingsAreNotCounted() {
        Node node = server.nodes().get(0);
        Node.Reading before = node.read();
        node.read();

        assertThat(before.troubles()).isEmpty();
        assertThat(node.read().commands()).isNotNull().isEqualTo(before.commands());
    }

    @Test
    void aUserLogsInAndSeesTheCommandsOfOthers() {
        try (RedisInfo redis = new RedisInfo(plain("me:p@ss:1@") + "/0", null)) {
            Meters before = redis.read();
            server.nodes().get(0).read();
            server.nodes().get(0).read();

            assertThat(redis.read().since(before, RedisInfo.COMMANDS)).isEqualTo(2);
        }
    }

    @Test
    void aRefusalIsNamed() {
        assertRefused(new RedisInfo(plain(""), null), "Redis answered NOAUTH");
        assertRefused(new RedisInfo(plain(":wrong@"), null), "Redis answered WRONGPASS");
    }

    @Test
    void aCertificateMustBeTrustedAndNameTheHost() {
        assertRefused(new RedisInfo(tls("127.0.0.1"), null), "certification path");
        assertRefused(new RedisInfo(tls("localhost"), Addresses.trust(server.target())), "localhost");
    }

    @Test
    void aPortWithoutTlsNeverSeesThePassword() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            RedisInfo redis = new RedisInfo("rediss://me:s3cret@127.0.0.1:" + listener.getLocalPort(), null);
            CompletableFuture<Void> reading =
                    CompletableFuture.runAsync(() -> assertRefused(redis, "Redis cannot be read"));
            try (Socket client = listener.accept()) {
                client.getOutputStream().write("+OK\r\n+OK\r\n".getBytes(StandardCharsets.US_ASCII));

                assertThat(new String(client.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1))
                        .as("a TLS handshake record")
                        .startsWith("\026\003")
                        .doesNotContain("s3cret");
            }
            reading.join();
        }
    }

    private static void assertRefused(RedisInfo redis, String cause) {
        try (redis) {
            assertThatThrownBy(redis::read).hasMessageContaining(cause).hasMessageNotContaining("s3cret");
        }
    }
}
