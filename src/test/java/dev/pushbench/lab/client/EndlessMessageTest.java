package dev.pushbench.lab.client;

import static dev.pushbench.lab.client.RawConnection.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a server frames a message without end, the client gives up at the limit and its memory is freed. */
class EndlessMessageTest extends ClientFixture {
    private static final String PIECE = "x".repeat(1 << 20);
    private static final String TOO_LARGE = "the server sent a message larger than the limit of 64 MB";

    private interface Writing {
        void next() throws IOException;
    }

    /** Writes 70 pieces, unless the client hangs up first. */
    private static void repeat(Writing writing) {
        unlessHungUp(() -> {
            for (int piece = 0; piece < 70; piece++) {
                writing.next();
            }
        });
    }

    private static void unlessHungUp(Writing writing) {
        try {
            writing.next();
        } catch (IOException hungUp) {
            assertThat(hungUp).isInstanceOf(SocketException.class);
        }
    }

    private void expectLimit(String... reports) {
        expect(reports);
        await().until(() -> budget.used() == 0);
        assertThat(site.memoryShortage()).isEmpty();
    }

    /** A piece as deflate's blocks, which stand alone and so can be repeated. */
    private static String deflatedPiece() {
        Deflater deflater = new Deflater(1, true);
        deflater.setInput(PIECE.getBytes(ISO_8859_1));
        byte[] blocks = new byte[1 << 16];
        int length = deflater.deflate(blocks, 0, blocks.length, Deflater.FULL_FLUSH);
        deflater.end();
        return new String(blocks, 0, length, ISO_8859_1);
    }

    @ParameterizedTest
    @CsvSource({"SSE, line", "SSE, event", "SSE, deflate", "LONG_POLL, line", "LONG_POLL, deflate"})
    void overHttp(Transport transport, String kind) throws IOException {
        target("");
        subscribe(transport);
        RawConnection connection = accept();
        connection.stream("Content-Encoding: " + (kind.equals("deflate") ? kind : "identity"));
        String piece = kind.equals("deflate") ? deflatedPiece() : kind.equals("event") ? "data:" + PIECE + "\n" : PIECE;
        repeat(() -> connection.chunk(piece));

        if (transport == Transport.SSE) {
            expectLimit("open", "broke: " + TOO_LARGE, "gave up");
        } else {
            expectLimit("failed: " + TOO_LARGE);
        }
    }

    @Test
    void inAnswerToAPublish() throws IOException {
        target("retry-publishes=true", "publish: {http: {url: /publish, idempotency-header: Key}}");
        publish(publisher(), "a", 0);
        RawConnection connection = accept();
        connection.stream();
        repeat(() -> connection.chunk(PIECE));

        expectLimit("unanswered: " + TOO_LARGE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"frame", "fragments", "compressed fragments"})
    void overAWebSocket(String kind) throws Exception {
        target("compression=stream");
        subscribe(Transport.WS);
        RawConnection connection = accept();
        connection.upgrade("Sec-WebSocket-Extensions: permessage-deflate");
        if (kind.equals("frame")) {
            connection.write(RawConnection.frameHeader(TEXT, Long.MAX_VALUE));
        } else {
            boolean compressed = kind.startsWith("compressed");
            String piece = compressed ? deflatedPiece() : PIECE;
            connection.frame(compressed ? 0x41 : 0x01, "");
            repeat(() -> connection.frame(0, piece));
        }

        expectLimit("open", "broke: " + TOO_LARGE, "gave up");
    }

    @ParameterizedTest
    @EnumSource(names = {"WS", "SOCKJS"})
    void inAStompFrame(Transport transport) throws Exception {
        target("", transport.label() + ": {url: /stomp, subprotocol: v12.stomp, stomp: {destination: /a}}");
        subscribe(transport);
        RawConnection connection = accept();
        connection.upgrade("Sec-WebSocket-Protocol: v12.stomp");
        boolean bare = transport == Transport.WS;
        connection.frame(TEXT, bare ? "\n" : "o");
        connection.frame(TEXT, bare ? "MESSAGE\n\n" : "a[\"MESSAGE\\n\\n\"]");
        repeat(() -> connection.frame(TEXT, bare ? PIECE : "a[\"" + PIECE + "\"]"));

        expectLimit("failed: " + TOO_LARGE);
    }

    @Test
    void clientsShareOneBudgetAndSmallMessagesStillFlow() throws Exception {
        budget = new InputBudget(3 << 20);
        target("");
        List<RawConnection> connections = new ArrayList<>();
        for (int client = 0; client < 3; client++) {
            subscribe(Transport.WS);
            connections.add(accept());
            connections.get(client).upgrade();
            expect("open");
        }
        String begun = RawConnection.frameHeader(TEXT, 60 << 20) + PIECE;
        connections.get(0).write(begun + PIECE);
        await().until(() -> budget.used() > 2 << 20);
        unlessHungUp(() -> connections.get(1).write(begun));

        String cause = "messages that had not ended yet filled the 3 MB that the generator has for them";
        expect("broke: " + cause, "gave up");
        assertThat(site.memoryShortage()).hasValue(cause);
        connections.get(2).frame(0x01, "sm");
        connections.get(2).frame(0x80, "all");
        expect("small");
    }
}
