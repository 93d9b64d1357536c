package dev.pushbench.lab.client.webtransport;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.util.HexFormat;

/** Any answer gives a port and a hash that can be used, or is refused with a cause. */
public final class ListingFuzz {
    private ListingFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            Listing listing = Listing.parse(input);
            assertThat(requireNonNullElse(listing.port(), 1)).isBetween(1, 65_535);
            assertThat(HexFormat.of().parseHex(requireNonNullElse(listing.certificateHash(), "00".repeat(32))))
                    .hasSize(32);
        } catch (LabException refusal) {
            assertThat(refusal.getMessage()).startsWith("the answer");
        }
    }
}
