package dev.pushbench.lab.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class PayloadsTest {
    private static final Payloads JSON = new Payloads(7, 64, 1, 5064, true);

    private final Payloads payloads = new Payloads(42, 30, 0, 30);

    @Property(seed = "4", tries = 300)
    void findsEveryMessageInAnyEnvelope(
            @ForAll @IntRange(max = Payloads.PROBE) int publisher,
            @ForAll @IntRange(max = 100_000_000) int sequence,
            @ForAll @IntRange(min = 16, max = 300) int size,
            @ForAll String envelope) {
        Payloads sized = new Payloads(7, size, 0, size);
        String message = new String(sized.make(publisher, sequence), US_ASCII);

        assertThat(message).hasSize(size).matches("[~.A-Za-z0-9]+");
        assertThat(scan(sized, envelope + "~" + message + envelope + message))
                .containsExactly(publisher + "/" + sequence, publisher + "/" + sequence);
    }

    @Test
    void stampsCanNumberMillionsOfPublishers() {
        Payloads payloads = new Payloads(7, 31, 0, 31).forPublishers(10_000_000);
        byte[] message = payloads.make(9_999_999, 1_999_999);
        List<Object> found = new ArrayList<>();

        payloads.scan(
                message,
                0,
                message.length,
                (publisher, sequence, intact) -> found.addAll(List.of(publisher, sequence, intact)));

        assertThat(found).containsExactly(9_999_999, 1_999_999, true);
        assertThat(payloads.probe()).isGreaterThan(16_000_000);
    }

    @Test
    void noStampOfOneRunIsFoundByTheNext() {
        Payloads first = new Payloads(Payloads.newKey(), 16, 0, 16);
        Payloads next = new Payloads(Payloads.newKey(), 16, 0, 16);

        // Unrelated keys would agree on about fifteen of these.
        long found = IntStream.range(0, 500_000)
                .mapToObj(sequence -> first.make(0, sequence))
                .filter(message -> next.scan(message, 0, message.length, (publisher, sequence, intact) -> {}) > 0)
                .count();

        assertThat(found).isZero();
    }

    @Test
    void noChangedByteGoesUnnoticed() {
        byte[] message = payloads.make(3, 9);
        for (int at = 0; at < message.length; at++) {
            byte[] changed = message.clone();
            changed[at] ^= 1;

            assertThat(scan(payloads, new String(changed, US_ASCII)))
                    .isEqualTo(at < 13 ? List.of() : List.of("3/9 corrupted"));
        }
    }

    @Test
    void aCutMessageIsCorruptedAndHidesNoOther() {
        String cut = new String(payloads.make(0, 1), US_ASCII).substring(0, 20);

        assertThat(scan(payloads, cut + new String(payloads.make(0, 2), US_ASCII) + cut))
                .containsExactly("0/1 corrupted", "0/2", "0/1 corrupted");
    }

    @Test
    void anotherRunsMessagesAreNotFound() {
        assertThat(scan(payloads, new String(new Payloads(43, 30, 0, 30).make(0, 1), US_ASCII)))
                .isEmpty();
    }

    @Test
    void messagesGrowWithTheirNumber() {
        Payloads growing = new Payloads(1, 2048, 2048, 1 << 20);

        assertThat(growing.make(0, 511)).hasSize(1 << 20);
        assertThat(scan(growing, new String(growing.make(0, 511), US_ASCII))).containsExactly("0/511");
    }

    @Property(seed = "4", tries = 200)
    void jsonIsValidExactInSizeAndFoundAtAnyDepthOfEscaping(
            @ForAll @IntRange(max = 5000) int sequence, @ForAll @IntRange(max = 3) int envelopes) {
        String text = new String(JSON.make(1, sequence), US_ASCII);
        assertThat(text).hasSize(64 + sequence);
        assertThat(JsonMapper.shared().readTree(text).at("/trades/0/symbol").asString())
                .hasSize(4);

        for (int i = 0; i < envelopes; i++) {
            text = JsonMapper.shared().writeValueAsString(Map.of("data", text));
        }
        assertThat(scan(JSON, text + text)).containsExactly("1/" + sequence, "1/" + sequence);
    }

    @Test
    void noChangedOrMissingByteOfJsonGoesUnnoticed() {
        String message = new String(JSON.make(3, 300), US_ASCII).replace("\"", "\\\"");
        for (int at = 0; at < message.length(); at++) {
            String changed = message.substring(0, at) + (char) (message.charAt(at) ^ 1) + message.substring(at + 1);

            assertThat(scan(JSON, changed)).doesNotContain("3/300");
            assertThat(scan(JSON, message.substring(0, at))).doesNotContain("3/300");
            assertThat(scan(JSON, message.substring(at + 1))).doesNotContain("3/300");
        }
    }

    /** Each envelope escapes the usual way, or the given characters by their numbers. */
    @Property(seed = "4", tries = 100)
    void anEnvelopeMayEscapeAnyCharacterByItsNumber(@ForAll long seed) {
        Random random = new Random(seed);
        Payloads kind = random.nextBoolean() ? JSON : payloads;
        String text = new String(kind.make(1, 200), US_ASCII) + new String(kind.make(1, 201), US_ASCII);
        for (int depth = random.nextInt(3); depth >= 0; depth--) {
            String byNumber = List.of("", "\"", "\"\\", "\"\\~.{:").get(random.nextInt(4));
            text = text.chars()
                    .mapToObj(c -> byNumber.indexOf(c) >= 0
                            ? "\\" + "u%04X".formatted(c)
                            : (c == '"' || c == '\\' ? "\\" : "") + (char) c)
                    .collect(Collectors.joining("", "{\"data\":\"", "\"}"));
        }

        assertThat(scan(kind, text)).containsExactly("1/200", "1/201");
    }

    @Test
    void aChangeAmongSuchEscapesIsStillCorruption() {
        String intact = new String(JSON.make(3, 300), US_ASCII).replace("\"", "\\" + "u0022");

        assertThat(scan(JSON, intact + intact.replaceFirst("0022,", "0027,") + intact))
                .containsExactly("3/300", "3/300 corrupted", "3/300");
    }

    private static List<String> scan(Payloads payloads, String text) {
        List<String> found = new ArrayList<>();
        byte[] bytes = text.getBytes(UTF_8);
        payloads.scan(
                bytes,
                0,
                bytes.length,
                (publisher, sequence, intact) -> found.add(publisher + "/" + sequence + (intact ? "" : " corrupted")));
        return found;
    }
}
