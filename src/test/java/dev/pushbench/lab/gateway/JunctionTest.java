package dev.pushbench.lab.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.plan.GatewayMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JunctionTest {
    private final List<String> sent = new ArrayList<>();

    private Junction junction(GatewayMode mode, String... messages) {
        Junction junction = new Junction(mode, new Tally());
        Stream.of("A", "B")
                .forEach(name -> junction.receivers.add(bytes -> sent.add(name + ":" + new String(bytes, US_ASCII))));
        Stream.of(messages).forEach(message -> junction.pass(message.getBytes(US_ASCII), System.nanoTime()));
        return junction;
    }

    @Test
    void eachReadingGoesToItsOwnReceiver() {
        junction(GatewayMode.DEMULTIPLEX, "1\n2", "3\n4");

        assertThat(sent).containsExactly("A:1", "B:2", "A:3", "B:4");
    }

    @Test
    void collectedMessagesLeaveAsOneAndEarlyIfTheyWouldNotFit() {
        String half = "x".repeat(128 * 1024);
        Junction junction = junction(GatewayMode.MULTIPLEX, "1", half, half, "2");
        assertThat(sent).containsExactly("A:1\n" + half);

        junction.flush();
        junction.flush();

        assertThat(sent).containsExactly("A:1\n" + half, "A:" + half + "\n2");
    }
}
