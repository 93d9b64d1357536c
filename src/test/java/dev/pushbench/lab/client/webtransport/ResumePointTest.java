package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.targetfile.Protocol;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResumePointTest {
    private final ResumePoint point = new ResumePoint(
            new Protocol.Cursor(new Protocol.Source.Match(Pattern.compile("id=(\\w+)")), "after", false, null));

    private String resume() {
        return point.resume("/", new DefaultHttpHeaders());
    }

    private boolean stream(long number, String text) {
        return point.isNewOnStream(number, text.getBytes(UTF_8), 0, text.length());
    }

    private boolean datagram(String text) {
        return point.isNewDatagram(text.getBytes(UTF_8), 0, text.length());
    }

    @Test
    void resumesBeforeAStreamThatWasOvertakenAndDropsWhatComesAgain() {
        assertThat(resume()).isEqualTo("/");
        point.passOver(0);
        stream(2, "id=m1");
        stream(1, "ready id=m0");
        stream(4, "id=m3");
        stream(5, "x".repeat(1000) + " id=m4");

        assertThat(resume()).isEqualTo("/?after=m1");
        point.passOver(0);
        assertThat(List.of(stream(1, "ready id=m1"), stream(3, "id=m3"))).containsExactly(true, false);

        assertThat(resume()).as("after a second break").isEqualTo("/?after=m1");
        point.passOver(0);
        assertThat(List.of(
                        stream(1, "ready id=m1"),
                        stream(2, "id=m2"),
                        stream(3, "id=m3"),
                        stream(4, "id=m4"),
                        stream(5, "id=m5")))
                .containsExactly(true, true, false, false, true);
        assertThat(resume()).isEqualTo("/?after=m5");
    }

    @Test
    void aCopyThatNoResumingExplainsIsPassedOn() {
        assertThat(List.of(stream(0, "id=m1"), stream(2, "id=m1"), datagram("id=m2"), datagram("id=m2")))
                .containsOnly(true);
    }

    @Test
    void aStreamThatNeverComesIsGivenUpInTheEnd() {
        IntStream.rangeClosed(1, 10_001).forEach(number -> stream(number, "id=m" + number));

        assertThat(resume()).isEqualTo("/?after=m10001");
    }

    @Test
    void aLateGreetingOrDatagramMakesNothingComeTwice() {
        datagram("id=m1");
        datagram("id=m3");
        datagram("id=m2");
        stream(0, "ready id=m0");

        assertThat(resume()).isEqualTo("/?after=m2");
        assertThat(List.of(datagram("id=m3"), datagram("id=m4"))).containsExactly(false, true);
    }
}
