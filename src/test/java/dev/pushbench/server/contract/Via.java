package dev.pushbench.server.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.rtc.Isolation;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The transports. */
enum Via {
    WS("ws"),
    SSE("sse"),
    LONG_POLL("long-poll"),
    POLL("poll"),
    WEBRTC("webrtc"),
    WEBTRANSPORT("webtransport"),
    /** With a stream for each message. Datagrams promise too little for the common tests. */
    WEBTRANSPORT_STREAMS("webtransport");

    final String path;

    Via(String path) {
        this.path = path;
    }

    boolean isWebTransport() {
        return path.equals("webtransport");
    }

    /** Those that may be tested on this machine. */
    static List<Via> usable(Service service) {
        return Stream.of(values())
                .filter(via -> via != WEBRTC || Isolation.allowsWebRtc())
                .filter(service::has)
                .toList();
    }

    /** Returns once the subscription stands. {@code after} may be null. */
    Subscriber subscribe(Service service, String topic, String after) throws IOException {
        assumeTrue(service.has(this), "The engine lacks this transport");
        String url = "/topics/" + topic + "/" + path;
        String query = after == null ? "" : "?after=" + after;
        return switch (this) {
            case WS -> new JdkWebSocket(service, url + query).awaitReady();
            case SSE -> new EventSource(service, url + query).awaitReady();
            case WEBRTC -> new DataChannel().connect(service, url + query).awaitReady();
            case WEBTRANSPORT ->
                new WebTransportClient(service).open(url + query).awaitReady();
            case WEBTRANSPORT_STREAMS ->
                new WebTransportClient(service)
                        .open(url + (after == null ? "?" : query + "&") + "delivery=streams")
                        .awaitReady();
            case LONG_POLL, POLL -> new Poller(service, url, after);
        };
    }
}
