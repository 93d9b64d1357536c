package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisURI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisAddressTest {
    @ParameterizedTest
    @CsvSource({
        "my_redis, my_redis, 6379, false",
        "secret@db:7, db, 7, false",
        "redis://me:p@ss:1@db:7/0, db, 7, false",
        "rediss://db, db, 6379, true",
        "REDISS://:secret@[::1]:6380, ::1, 6380, true"
    })
    void readsTheHostThePortAndWhetherToUseTls(String text, String host, int port, boolean tls) {
        assertThat(RedisAddress.parse(text))
                .extracting(RedisURI::getHost, RedisURI::getPort, RedisURI::isSsl)
                .containsExactly(host, port, tls);
    }

    @ParameterizedTest
    @ValueSource(strings = {"valkeys://me:secret@db", "redis+tls://:secret@db", "rediss://:secret@db:99999", ""})
    void anyOtherSchemeIsRefusedAndNotTakenForAUser(String text) {
        assertThatThrownBy(() -> RedisAddress.parse(text))
                .hasMessageStartingWith("redis: write it as")
                .hasMessageNotContaining("secret");
    }
}
