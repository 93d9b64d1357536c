package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.JsonPath;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a server says over HTTP about its WebTransport.
 *
 * @param port null if it is that of the route
 * @param certificateHash null if the certificate is to be verified as usual
 */
record Listing(@Nullable Integer port, @Nullable String certificateHash) {
    static boolean isHash(String text) {
        return text.matches("[0-9a-f]{64}");
    }

    /** Throws a {@link LabException} for any other answer. */
    static Listing parse(byte[] json) {
        String port = JsonPath.find(json, 0, json.length, List.of("port"));
        String hash = JsonPath.find(json, 0, json.length, List.of("certificateHash"));
        if (port == null && hash == null) {
            throw new LabException("the answer has neither 'port' nor 'certificateHash'");
        }
        if (port != null && !(port.matches("[1-9]\\d{0,4}") && Integer.parseInt(port) <= 65_535)) {
            throw new LabException("the answer's 'port' is not a number from 1 to 65,535");
        }
        if (hash != null && !isHash(hash.toLowerCase(Locale.ROOT))) {
            throw new LabException("the answer's 'certificateHash' is not 64 hexadecimal digits");
        }
        return new Listing(
                port == null ? null : Integer.valueOf(port), hash == null ? null : hash.toLowerCase(Locale.ROOT));
    }
}
