package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.rtc.Isolation;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs the clients of docs/choosing.md as they are printed there, all on one topic. */
class BrowserClientsIT {

    private static final Map<String, String> HEADINGS = Map.of(
            "ws", "WebSocket",
            "sse", "Server-sent events",
            "long-poll", "Long polling",
            "poll", "Short polling",
            "webrtc", "WebRTC");
    private static final int RETAINED = 5;

    /** A data channel does not pass the proxy, so it is cut by deleting its session. */
    private static final String NOTE_WEBRTC_SESSION = """
            const realFetch = fetch;
            window.fetch = async (...request) => {
              const response = await realFetch(...request);
              window.session = response.headers.get('Location') ?? window.session;
              return response;
            };
            window.got = {};
            """;

    /** A message's stream that never shows up is what a lost packet looks like when the session breaks before it is sent again. */
    private static final String UNRELIABLE_WEBTRANSPORT = """
            window.got = {};
            window.WebTransport = class extends WebTransport {
              constructor(...options) {
                if (window.offline) throw new Error('offline');
                super(...options);
                window.webTransport = this;
              }
              get incomingUnidirectionalStreams() {
                return super.incomingUnidirectionalStreams.pipeThrough(new TransformStream({
                  transform: (stream, page) => window.losesNext ? (window.losesNext = false) : page.enqueue(stream),
                }));
              }
            };
            """;

    private static final String SUBSCRIBE = """
            const log = (got[arguments[0]] = []);
            subscribe('news', (text) => log.push(text), (gap) => log.push(`${gap.missed} ${gap.reason}`));
            """;

    @AutoClose
    private Browser browser;

    @AutoClose
    private EmbeddedService service;

    private FailingProxy proxy;

    private final List<String> expected = new ArrayList<>();

    @AfterEach
    void closeProxy() throws IOException {
        if (proxy != null) {
            proxy.close();
        }
    }

    @Test
    void eachResumesAfterAnOutageAndReportsWhatExpiredMeanwhile() throws IOException {
        browser = Browser.start();
        service = EmbeddedService.start(EngineName.CURSOR, "retention.messages=" + RETAINED);
        proxy = new FailingProxy(service);
        publish(List.of("before anyone listened"));
        browser.openTab(proxy.uri("/actuator/health"));
        browser.run(NOTE_WEBRTC_SESSION);
        for (String transport : transports()) {
            browser.run(printedClient(HEADINGS.get(transport)) + SUBSCRIBE, transport);
        }
        awaitExpected();
        publish(List.of("", " two\r\nlines \"quoted\" \u00e9 \uD83D\uDE80", "in parts \uD83D\uDE80".repeat(25_000)));
        awaitExpected();

        cutConnections();
        publish(List.of("while", "away"));
        for (String transport : transports()) {
            eventually(() -> assertThat(proxy.refused()).anyMatch(line -> line.contains("/" + transport + "?")));
        }
        proxy.recover();
        awaitExpected();

        cutConnections();
        IntStream.range(0, 3).forEach(i -> service.publish("news", "too old by then"));
        expected.add("3 expired");
        publish(IntStream.range(0, RETAINED).mapToObj(i -> "kept " + i).toList());
        proxy.recover();
        awaitExpected();
        publish(List.of("live again"));
        awaitExpected();
    }

    private static List<String> transports() {
        return Browser.transports().stream().filter(HEADINGS::containsKey).toList();
    }

    private static String printedClient(String heading) throws IOException {
        Matcher block = Pattern.compile("(?s)### " + heading + "\\s+```js(.*?)```")
                .matcher(Files.readString(Path.of("docs/choosing.md")));
        assertThat(block.find()).as("a client for %s", heading).isTrue();
        return block.group(1);
    }

    @Test
    void theWebTransportClientFillsAHoleAndRepeatsNothing() throws IOException {
        browser = Browser.start();
        service =
                EmbeddedService.start(EngineName.CURSOR, "webtransport.enabled=true", "retention.messages=" + RETAINED);
        publish(List.of("before anyone listened", " two\r\nlines", "long \uD83D\uDE80".repeat(25_000)));
        browser.openTab(service.uri("/actuator/health"));
        browser.run(UNRELIABLE_WEBTRANSPORT + printedClient("WebTransport") + SUBSCRIBE, "webtransport");
        awaitInAnyOrder();

        browser.run("window.losesNext = true");
        service.publish("news", "held up");
        eventually(() -> assertThat(browser.run("return losesNext")).isEqualTo(false));
        publish(List.of("overtakes", "it"));
        awaitInAnyOrder();
        browser.run("webTransport.close()");
        expected.add("held up");
        awaitInAnyOrder();

        browser.run("window.offline = true; webTransport.close()");
        IntStream.range(0, 3).forEach(i -> service.publish("news", "too old by then"));
        expected.add("3 expired");
        publish(IntStream.range(0, RETAINED).mapToObj(i -> "kept " + i).toList());
        browser.run("window.offline = false");
        awaitInAnyOrder();
        browser.run("webTransport.close()");
        publish(List.of("live again"));
        awaitInAnyOrder();
    }

    private void awaitInAnyOrder() {
        eventually(() -> assertThat(browser.run("return got.webtransport"))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .containsExactlyInAnyOrderElementsOf(expected));
    }

    private void publish(List<String> messages) {
        messages.forEach(message -> service.publish("news", message));
        expected.addAll(messages);
    }

    private void cutConnections() throws IOException {
        proxy.fail();
        if (Isolation.allowsWebRtc()) {
            String session = (String) browser.run("return session");
            assertThat(service.send(service.request(session).DELETE()).statusCode())
                    .isEqualTo(204);
        }
    }

    private void awaitExpected() {
        for (String transport : transports()) {
            eventually(() -> assertThat(browser.run("return got[arguments[0]].length", transport))
                    .as("messages and gaps on %s", transport)
                    .isEqualTo((long) expected.size()));
            assertThat(browser.run("return got[arguments[0]]", transport))
                    .as(transport)
                    .isEqualTo(expected);
        }
    }
}
