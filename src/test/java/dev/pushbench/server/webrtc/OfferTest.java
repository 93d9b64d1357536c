package dev.pushbench.server.webrtc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferTest {
    private static final String CHANNEL = "v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n";

    @Test
    void candidatesAreKeptOnlyBehindNatAndNamesNever() {
        String numeric =
                "a=candidate:1 1 udp 9 192.0.2.1 5000 typ srflx\r\na=candidate:2 1 udp 9 2001:db8::1 5000 typ host\r\n";
        String offer = CHANNEL + numeric
                + "a=candidate:3 1 udp 9 ab.local 5000 typ host\na=candidate:4 1 udp 9 cafe.be 5000 typ host";

        assertThat(Offer.read(offer, false).sdp()).isEqualTo(CHANNEL);
        assertThat(Offer.read(offer, true).sdp()).isEqualTo(CHANNEL + numeric);
    }

    @ParameterizedTest
    @CsvSource({
        "'',65536",
        "a=max-message-size:0,262144",
        "a=max-message-size:1073741823,262144",
        "a=max-message-size:16384,16384"
    })
    void theLargestMessageIsWhatBothSidesAllow(String line, int largest) {
        assertThat(Offer.read(CHANNEL + line, false).largestMessage()).isEqualTo(largest);
    }
}
