package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Refusal;
import io.netty.handler.codec.http3.DefaultHttp3Headers;

/** The lines are a request's target, its authority and its origin. Each part is read or refused with a 400. */
public final class ConnectFuzz {

    private ConnectFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lines = (new String(input, ISO_8859_1) + "\n\n").split("\n", -1);
        Connect request = new Connect(
                new DefaultHttp3Headers(false)
                        .path(lines[0])
                        .authority(lines[1])
                        .set("origin", lines[2]),
                8080);
        assertThat(lines[0]).startsWith(request.path());

        // The origin has a say in the host only between the names of loopback.
        String host = request.header("Host");
        if (!host.equals(lines[1]) && !(lines[1].startsWith("127.0.0.1") || lines[1].startsWith("[::1]"))) {
            assertThat(host).endsWith(":8080").startsWith(lines[1].replaceFirst(":[0-9]+$", ""));
        }
        try {
            assertThat(Delivery.of(request).name())
                    .isEqualToIgnoringCase(requireNonNullElse(request.parameter("delivery"), "stream"));
        } catch (Refusal refusal) {
            assertThat(Problem.of(refusal, request.path()).status().value()).isEqualTo(400);
        }
    }
}
