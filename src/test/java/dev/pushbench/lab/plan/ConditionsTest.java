package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.result.Distance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            network=mobile                     | 100 | 30 | 5e6
            network=mobile round-trip=10ms     | 10  | 10 | 5e6
            network=lan bandwidth=2 Mbps       | 1   | 0.2| 2e6
            round-trip=0.1s bandwidth=64kbit/s | 100 | 0  | 64e3
            network=loopback                   | 0   | 0  |
            """)
    void figuresReplaceThoseOfAPreset(String options, double roundTrip, double jitter, Double bits) {
        assertThat(Network.distance(Specs.run(options).settings())).isEqualTo(new Distance(roundTrip, jitter, bits));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bandwidth=10MB/s                              | is not a bandwidth
            bandwidth=10MBps                              | is not a bandwidth
            bandwidth=100                                 | is not a bandwidth
            transports=webrtc network=lan                 | cannot delay, slow or cut webrtc
            jitter=5ms                                    | jitter cannot be more than round-trip
            scenario=chat stalled-clients=10%             | clients that only listen
            scenario=iot answers=true storm-at=1s         | clients that only listen
            slow-clients=50% dropping-clients=50%         | no client is left healthy
            storm-at=1s reconnect=false                   | need reconnect: true
            storm-at=10s                                  | the storm would come after the load
            read-rate=1Mbit/s                             | it has no effect
            targets=nchan poll-limit=1                    | poll-limit is for pushbench
            """)
    void whatCannotBeHonouredIsRefused(String options, String cause) {
        assertThatThrownBy(() -> Specs.plan("scenario=broadcast", options))
                .isInstanceOf(LabException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aVariantNamesADetailOnlyIfThatIsSwept() {
        assertThat(Specs.plan("plan=bad-clients transports=ws").cells())
                .extracting(RunSpec::variant)
                .containsExactly(
                        "stalled-clients=0%", "stalled-clients=10%", "slow-clients=10%", "dropping-clients=10%");
        assertThat(Specs.plan("scenario=broadcast transports=ws stalled-clients=1% stall-for=1s,2s")
                        .cells())
                .extracting(RunSpec::variant)
                .containsExactly("stall-for=1s", "stall-for=2s");
    }
}
