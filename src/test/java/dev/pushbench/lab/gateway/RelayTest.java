package dev.pushbench.lab.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.plan.GatewayMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RelayTest {
    private final List<String> sent = new ArrayList<>();

    private Relay relay(GatewayMode mode, String... messages) {
        Relay relay = new Relay(mode, new GatewayMeters());
        Stream.of("A", "B")
                .forEach(name -> relay.receivers.add(bytes -> sent.add(name + ":" + new String(bytes, US_ASCII))));
        Stream.of(messages).forEach(message -> relay.pass(message.getBytes(US_ASCII), System.nanoTime()));
        return relay;
    }

    @Test
    void eachReadingGoesToItsOwnReceiver() {
        relay(GatewayMode.DEMULTIPLEX, "1\n2", "3\n4");

        assertThat(sent).containsExactly("A:1", "B:2", "A:3", "B:4");
    }

    @Test
    void collectedMessagesLeaveAsOneAndEarlyIfTheyWouldNotFit() {
        String half = "x".repeat(128 * 1024);
        Relay relay = relay(GatewayMode.MULTIPLEX, "1", half, half, "2");
        assertThat(sent).containsExactly("A:1\n" + half);

        relay.flush();
        relay.flush();

        assertThat(sent).containsExactly("A:1\n" + half, "A:" + half + "\n2");
    }
}
