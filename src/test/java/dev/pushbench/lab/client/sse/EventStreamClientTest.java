package dev.pushbench.lab.client.sse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.plan.Transport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventStreamClientTest extends ClientFixture {
    private RawConnection opened(String options) throws IOException {
        target(options);
        subscribe(Transport.SSE);
        RawConnection connection = accept();
        connection.stream();
        expect("open");
        return connection;
    }

    @Test
    void aStreamThatEndsInGoodOrderResumesWhenTheServerSaysAndIsNoBreak() throws IOException {
        // The lab's own wait would outlast the test's patience.
        RawConnection first = opened("reconnect-delay=1m");
        first.chunk("retry: 150\nid: 7\ndata: a\n\n");
        long endedAt = System.nanoTime();
        first.chunk("");

        RawConnection second = accept();
        assertThat(System.nanoTime() - endedAt).isGreaterThanOrEqualTo(150_000_000);
        assertThat(second.stream().headers()).containsEntry("last-event-id", "7");
        second.chunk("data: b\n\n");
        expect("a", "b");
        assertThat(hints).containsExactly("the server ended the event stream after a");
    }

    @Test
    void aStreamThatIsCutShortIsABreak() throws IOException {
        opened("").close();

        accept().stream();
        expect("broke: the server closed the connection", "back");
    }

    @Test
    void anOrderlyEndIsABreakOnceTheServerRefusesTheNextStream() throws IOException {
        opened("").chunk("");
        for (int status : List.of(503, 403)) {
            RawConnection next = accept();
            next.request();
            next.reply(status, "");
        }
        accept().stream();

        expect("broke: the server answered 503", "still away: the server answered 403", "back");
    }

    @Test
    void anOrderlyEndIsABreakForAClientThatDoesNotReconnect() throws IOException {
        opened("reconnect=false").chunk("");

        expect("broke: the server ended the event stream");
    }

    @Test
    void status204EndsTheSubscriptionForGood() throws IOException {
        opened("").chunk("");
        RawConnection second = accept();
        second.request();
        second.write("HTTP/1.1 204 No Content\r\n\r\n");

        assertThat(next()).startsWith("broke: the server answered 204");
        expect("gave up");
    }

    @ParameterizedTest
    @CsvSource({"Content-Type: text/html, text/html", "Server: any, no Content-Type"})
    void aPageIsNoStream(String header, String named) throws IOException {
        target("");
        subscribe(Transport.SSE);
        RawConnection connection = accept();
        connection.request();
        connection.reply(200, "data: a\n\n", header);

        expect("failed: the server answered with " + named + ", and a browser takes only text/event-stream");
    }
}
