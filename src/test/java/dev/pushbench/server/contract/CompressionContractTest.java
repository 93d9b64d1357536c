package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** permessage-deflate: what is agreed, what goes over the wire, and the limit on what is inflated. */
class CompressionContractTest extends Contract {
    private static final int LIMIT = 100_000;
    private static final int COMPRESSED = 0x40;
    private static final String OFFER = "Sec-WebSocket-Extensions: permessage-deflate";
    private static final String ALONE = "; server_no_context_takeover";
    private static final String ANSWER = "permessage-deflate";

    CompressionContractTest() {
        super("max-message-size=" + LIMIT + "B");
    }

    @Override
    Wiring wiring() {
        return new Wiring(Wiring.CHOSEN.tls(), Wiring.CHOSEN.http2(), "stream");
    }

    @Override
    List<EngineName> engines() {
        return List.of(EngineName.CURSOR, EngineName.REACTOR);
    }

    private RawClient open(String path, String offer) throws IOException {
        RawClient client = new RawClient(service);
        assertThat(client.upgrade(path, offer)).contains(ANSWER);
        return client;
    }

    private static byte[] deflate(byte[] plain) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        deflater.setInput(plain);
        byte[] out = new byte[2 * LIMIT];
        int length = deflater.deflate(out, 0, out.length, Deflater.SYNC_FLUSH);
        deflater.end();
        return Arrays.copyOf(out, length - 4);
    }

    private static byte[] compressed(int opcode, byte[] payload) {
        return RawClient.frame(opcode | COMPRESSED, true, payload);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "; client_max_window_bits|" + ANSWER,
                "; client_no_context_takeover|" + ANSWER + "; client_no_context_takeover",
                ALONE + "|" + ANSWER + ALONE,
                "; server_max_window_bits=\"15\"|" + ANSWER + "; server_max_window_bits=15",
                "; server_max_window_bits=10, permessage-deflate" + ALONE + "|" + ANSWER + ALONE,
                "; server_max_window_bits=10|",
                "; client_max_window_bits=16|",
                ALONE + ALONE + "|",
                "; unknown|",
                "-not|"
            })
    void theFirstOfferThatCanBeMetIsTaken(String parameters, String answer) throws IOException {
        try (RawClient client = new RawClient(service)) {
            String head = client.upgrade(path("ws"), OFFER + parameters);

            assertThat(head).startsWith("HTTP/1.1 101");
            assertThat(head.lines()
                            .filter(line -> line.startsWith("Sec-WebSocket-Ext"))
                            .findFirst())
                    .isEqualTo(Optional.ofNullable(answer).map(terms -> "Sec-WebSocket-Extensions: " + terms));
        }
    }

    @Test
    void anotherImplementationReadsWhatIsSentAndIsRead() throws IOException {
        try (JdkWebSocket socket = new JdkWebSocket(service, path("ws"))) {
            String start = socket.awaitReady().readyCursor;
            List<String> texts = List.of("", "é😀", "again and again", "again and again", "x".repeat(LIMIT));
            texts.forEach(socket::send);
            for (int i = 0; i < texts.size(); i++) {
                socket.expect(at(start, i + 1), texts.get(i));
            }
        }
    }

    @Test
    void eachClientOfATopicGetsTheFormThatItAskedFor() throws Exception {
        String text =
                new Random(1).ints(40, 0, 1 << 20).mapToObj(n -> "item " + n).collect(Collectors.joining(", "));
        try (RawClient plain = RawClient.webSocket(service, path("ws"));
                RawClient alone = open(path("ws"), OFFER + ALONE);
                RawClient context = open(path("ws"), OFFER)) {
            for (RawClient client : List.of(plain, alone, context)) {
                client.readFrame();
            }
            List<Integer> sizes = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                service.publish(topic, text);
                String json = plain.readFrame().payload();
                String deflated = alone.readFrame().payload();
                assertThat(json).contains(text);
                assertThat(deflated).isEqualTo(new String(deflate(json.getBytes(UTF_8)), ISO_8859_1));
                sizes.add(context.readFrame().payload().length());
            }
            assertThat(sizes.get(1)).isLessThan(sizes.get(0) / 5);
        }
    }

    /** The examples of RFC 7692, section 7.2.3: plain, stored, ending in a last block, and in two blocks. */
    @ParameterizedTest
    @ValueSource(
            strings = {"f248cdc9c90700", "000500faff48656c6c6f00", "f348cdc9c9070000", "f24805000000ffffcac9c90700"})
    void everyFormOfHelloIsInflatedAlsoInFragments(String hex) throws IOException {
        byte[] payload = HexFormat.of().parseHex(hex);
        try (RawClient client = open("/echo/ws", OFFER + ALONE)) {
            client.write(RawClient.frame(RawClient.TEXT | COMPRESSED, false, Arrays.copyOf(payload, 3)));
            client.write(RawClient.frame(RawClient.CONTINUATION, true, Arrays.copyOfRange(payload, 3, payload.length)));

            assertThat(client.readFrame()).isEqualTo(new RawClient.Frame(RawClient.TEXT, "Hello"));
        }
    }

    @Test
    void aClientMayReferToItsOwnEarlierMessagesOnly() throws IOException {
        byte[] asBefore = compressed(RawClient.TEXT, HexFormat.of().parseHex("f200110000"));
        try (RawClient client = open("/echo/ws", OFFER + ALONE)) {
            client.write(compressed(RawClient.TEXT, deflate("Hello".getBytes(UTF_8))));
            client.write(asBefore);

            assertThat(List.of(client.readFrame(), client.readFrame()))
                    .containsOnly(new RawClient.Frame(RawClient.TEXT, "Hello"));
            assertClosed(1007, asBefore);
        }
    }

    @Test
    void aMessageAtTheLimitMayGrowByBeingCompressed() throws IOException {
        byte[] noise = new byte[LIMIT];
        new Random(1).nextBytes(noise);
        try (RawClient client = open("/echo/ws", OFFER + ALONE)) {
            assertThat(deflate(noise)).hasSizeGreaterThan(LIMIT);
            client.write(compressed(RawClient.BINARY, deflate(noise)));

            assertThat(client.readFrame().payload()).isEqualTo(new String(noise, ISO_8859_1));
        }
    }

    @Test
    void theLimitAppliesWhileInflating() throws IOException {
        assertClosed(1009, compressed(RawClient.TEXT, deflate(new byte[LIMIT + 1])));
        assertClosed(1009, RawClient.frame(RawClient.TEXT, true, new byte[LIMIT + 1]));
        // Inflating it all first would come upon the damage, and answer 1007.
        byte[] damagedLater = deflate(new byte[10 * LIMIT]);
        Arrays.fill(damagedLater, damagedLater.length / 2, damagedLater.length, (byte) -1);
        assertClosed(1009, compressed(RawClient.TEXT, damagedLater));
    }

    @Test
    void damagedInputIsRefused() throws IOException {
        assertClosed(1007, compressed(RawClient.TEXT, new byte[] {-1, -1, -1}));
        assertClosed(1007, compressed(RawClient.TEXT, HexFormat.of().parseHex("002000dfff48656c")));
        assertClosed(1007, compressed(RawClient.TEXT, deflate(new byte[] {-1})));
        assertClosed(1002, compressed(RawClient.PING, new byte[1]));
        try (RawClient neverOffered = RawClient.webSocket(service, path("ws"))) {
            neverOffered.write(compressed(RawClient.TEXT, deflate(new byte[1])));
            assertThat(neverOffered.readCloseCode()).isEqualTo(1002);
        }
    }

    private void assertClosed(int code, byte[] frame) throws IOException {
        try (RawClient client = open(path("ws"), OFFER)) {
            client.write(frame);
            assertThat(client.readCloseCode()).isEqualTo(code);
        }
        assertThat(service.head(topic)).endsWith("-0");
    }
}
