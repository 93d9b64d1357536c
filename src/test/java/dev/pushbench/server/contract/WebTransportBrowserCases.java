package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Chromium as the other half of WebTransport, on a service with its own certificate and no listed origins. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebTransportBrowserCases {

    private final Browser browser;

    @AutoClose
    private final EmbeddedService service =
            EmbeddedService.start(EngineName.CURSOR, "max-message-size=300KB", "webtransport.port=0");

    WebTransportBrowserCases(Browser browser) {
        this.browser = browser;
    }

    /** Connects with the client that the manual prints, from the live page and so under its policy. */
    private void connect(String topic, String delivery) throws IOException {
        String manual = Files.readString(Path.of("docs/webtransport.md"));
        browser.openTab(URI.create("http://localhost:" + service.port + "/"));
        browser.run(manual.replaceFirst("(?s).*?```js\\s(.*?)```.*", "$1") + """
                window.got = [];
                window.client = await connect(arguments[0], arguments[1], (item) => got.push(JSON.stringify(item)));
                """, topic, delivery);
        assertThat(awaitItems(1).get(0).get("notice").asString()).isEqualTo("ready");
    }

    private List<JsonNode> awaitItems(int count) {
        Service.eventually(() -> assertThat(browser.run("return got.length")).isEqualTo((long) count));
        return ((List<?>) browser.run("return got.splice(0)"))
                .stream().map(item -> Service.json((String) item)).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream", "streams", "datagrams"})
    void thePrintedClientPublishesAndReceivesInEachWay(String delivery) throws IOException {
        String topic = Service.freshTopic();
        connect(topic, delivery);

        // More than the streams that Chromium allows at once. Each waits its turn, or Chromium would discard datagrams.
        List<String> texts = IntStream.range(0, 300)
                .mapToObj(n -> n + " \"two\"\nlines é 🚀")
                .toList();
        browser.run("""
                for (const [n, text] of arguments[0].entries()) {
                  await client.publish(text);
                  while (got.length <= n - (arguments[1] === 'datagrams' ? 0 : 50)) await new Promise((go) => setTimeout(go));
                }
                """, texts, delivery);
        assertThat(awaitItems(texts.size()))
                .map(item -> item.get("data").asString())
                .containsExactlyInAnyOrderElementsOf(texts);

        String large = "🚀".repeat(70_000);
        String id = service.publish(topic, large);
        JsonNode item = awaitItems(1).get(0);
        assertThat(item.get("id").asString()).isEqualTo(id);
        assertThat(
                        delivery.equals("datagrams")
                                ? item.get("notice").asString().equals("too-large")
                                : item.get("data").asString().equals(large))
                .isTrue();

        browser.run("client.session.close()");
        service.awaitSubscribers(Via.WEBTRANSPORT, 0);
    }

    @Test
    void oneWayStreamsAndDatagramsPublishAndARefusalGivesItsCodeAndReason() throws IOException {
        connect(Service.freshTopic(), "stream");
        browser.run("""
                window.send = async (bytes) => {
                  const writer = (await client.session.createUnidirectionalStream()).getWriter();
                  await writer.write(bytes);
                  await writer.close();
                };
                await send(new TextEncoder().encode('by stream'));
                await client.session.datagrams.writable.getWriter().write(new TextEncoder().encode('by datagram'));
                """);
        assertThat(awaitItems(2))
                .map(item -> item.get("data").asString())
                .containsExactlyInAnyOrder("by stream", "by datagram");

        assertThat(browser.run("""
                send(new Uint8Array([255])).catch(() => {});
                const { closeCode, reason } = await client.session.closed;
                return `${closeCode} ${reason}`;
                """)).isEqualTo("1007 The message is not valid UTF-8");
    }

    @Test
    void whereItIsTurnedOffThePageSaysHowToTurnItOnAndTheOthersRace() {
        try (EmbeddedService off = EmbeddedService.start(EngineName.CURSOR, "webtransport.enabled=false")) {
            LivePage page = new LivePage(browser, off);
            page.open();
            page.awaitText(
                    "#chat-absent-reason",
                    ".*This server has WebTransport turned off, so the chat does not offer it.*");
            browser.find("#chat-absent summary").click();
            page.awaitText("#chat-absent-remedy", ".*pushbench.webtransport.enabled=true");
            page.startRace("webtransport");
            page.awaitText(LivePage.cell("webtransport", "state"), "unavailable");
            assertThat(browser.takeErrors()).allMatch(error -> error.contains("501"));
            browser.closeTabs();
        }
    }
}
