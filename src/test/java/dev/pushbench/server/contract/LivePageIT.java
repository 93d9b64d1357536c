package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.rtc.Isolation;
import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Uses the live page as a person would, on a service that has a token and little history. */
class LivePageIT {

    private static final String TOKEN = "s3+cr&t";
    private static final String LINK = "/?token=s3%2Bcr%26t";

    @AutoClose
    private static Browser browser;

    @AutoClose
    private static EmbeddedService service;

    @BeforeAll
    static void start() throws IOException {
        browser = Browser.start();
        service = EmbeddedService.start(EngineName.CURSOR, "token=" + TOKEN, "retention.size=512KB");
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        List<String> errors = browser.takeErrors();
        browser.closeTabs();
        assertThat(errors).isEmpty();
    }

    private static String openPage() {
        String tab = browser.openTab(service.uri(LINK));
        browser.awaitText("#chat-state", "live");
        return tab;
    }

    private static String cell(String transport, String column) {
        return "tr[data-transport='" + transport + "'] ." + column;
    }

    private static int number(String selector) {
        return Integer.parseInt(browser.find(selector).getText().replace(",", ""));
    }

    private static void awaitInEveryLane(String column, String pattern) {
        Browser.transports().forEach(transport -> browser.awaitText(cell(transport, column), pattern));
    }

    @Test
    void everyTransportDeliversEverythingAcrossADroppedConnectionByKeyboardAlone() {
        browser.openTab(service.uri("/"));
        browser.awaitText("#sign-in h2", "This server needs its token");
        browser.press("wrong", Keys.ENTER);
        browser.awaitText("#sign-in-error", "That is not this server's token.");
        assertThat(browser.takeErrors()).hasSize(2).allMatch(error -> error.contains("401"));
        browser.press(TOKEN, Keys.ENTER);
        browser.awaitText("#start", "Start the race");

        browser.tabTo("start");
        browser.press(Keys.ENTER);
        awaitInEveryLane("received", "[1-9]\\d*");
        browser.tabTo("drop");
        browser.press(Keys.SPACE);
        awaitInEveryLane("detail", "Resumed, and caught up on [1-9]\\d*");
        browser.press(Keys.chord(Keys.SHIFT, Keys.TAB));
        browser.press(Keys.ENTER);

        int racers = Browser.transports().size();
        browser.awaitText("#race-status", "All \\S+ messages arrived on " + racers + " transports, once and in order.");
        for (String transport : Browser.transports()) {
            assertThat(number(cell(transport, "received"))).isEqualTo(number("#sent"));
            assertThat(number(cell(transport, "missed"))).isZero();
            assertThat(browser.find(cell(transport, "median")).getText()).matches("[\\d.]+ m?s");
            assertThat(browser.find("polyline[data-transport='" + transport + "']")
                            .getDomAttribute("points"))
                    .matches("[\\d.]+,[\\d.]+( [\\d.]+,[\\d.]+)+");
        }
        browser.awaitText("#gauges", "(?s)CPU.*\\d%\\sTCP connections\\s[1-9]\\d*\\sHeap in use\\s[1-9][\\d,]* MB.*");
    }

    @Test
    void whatExpiresDuringADropIsCountedAsMissed() {
        openPage();
        browser.choose("#size", "65536");
        browser.find("#start").click();
        awaitInEveryLane("received", "[1-9]\\d*");
        browser.find("#drop").click();
        awaitInEveryLane("detail", "Resumed.*");
        browser.find("#start").click();

        browser.awaitText("#race-status", "Not all .* on: WebSocket, Server-sent events, Long polling, Short.*");
        for (String transport : Browser.transports()) {
            assertThat(number(cell(transport, "missed")))
                    .isPositive()
                    .isEqualTo(number("#sent") - number(cell(transport, "received")));
        }
    }

    @Test
    void aLaneNoticesSilentLossAndRepeats() {
        openPage();
        Object account = browser.run("""
                const { Lane } = await import('/page/race/lane.js');
                const lane = new Lane({}, { sentAt: () => 0 });
                ['1 x', '2 x', '2 x', '5 x', '4 x'].forEach((text) => lane.onMessage(text));
                return [lane.received, lane.missed, lane.misplaced];
                """);
        assertThat(account).isEqualTo(List.of(3L, 2L, 2L));
    }

    @Test
    void whereTheServerHasNoWebRtcThePageSaysWhyAndRacesTheOtherFour() {
        Isolation.assume();
        openPage();
        browser.run("""
                const realFetch = fetch;
                window.fetch = async (url, options) => url.pathname.endsWith('/webrtc')
                  ? Response.json({ detail: 'Install the library' }, { status: 501 })
                  : realFetch(url, options);
                """);
        browser.find("#start").click();
        browser.awaitText(cell("webrtc", "connection"), "unavailable\\sInstall the library");
        browser.awaitText("#sent", "[1-9]\\d*");
        browser.find("#start").click();
        browser.awaitText("#race-status", "All \\S+ messages arrived on 4 transports.*");
    }

    @Test
    void twoTabsChatOnEveryTransportAndMarkupIsShownAsTyped() {
        String first = openPage();
        browser.find("#chat-name").clear();
        browser.find("#chat-name").sendKeys("<i>Ann</i>");
        String second = openPage();
        List<String> said = new ArrayList<>();

        browser.switchTo(first);
        for (String transport : Browser.transports()) {
            browser.choose("#chat-transport", transport);
            browser.awaitText("#chat-state", "live");
            String text = "<img src=x onerror=alert(1)>  &amp; \"" + transport + "\"";
            browser.find("#chat-text").sendKeys(text, Keys.ENTER);
            said.add(text);
            awaitChat(said);
        }
        browser.switchTo(second);
        awaitChat(said);
        assertThat(browser.find("#chat-log b").getText()).isEqualTo("<i>Ann</i>");
        browser.find("#chat-text").sendKeys("</p><script>", Keys.ENTER);
        said.add("</p><script>");
        awaitChat(said);
        service.post("/topics/live-page-chat/messages", "null".getBytes(UTF_8), "Authorization", "Bearer " + TOKEN);
        said.add("null");

        browser.switchTo(first);
        awaitChat(said);
    }

    private static void awaitChat(List<String> said) {
        eventually(() -> assertThat(browser.texts("#chat-log span")).isEqualTo(said));
    }

    @Test
    void tabsTakeTurnsSoThatTheSixConnectionsNeverRunOut() {
        String oldest = openPage();
        browser.choose("#chat-transport", "sse");
        browser.find("#start").click();
        for (String transport : List.of("long-poll", "sse")) {
            openPage();
            browser.choose("#chat-transport", transport);
            browser.awaitText("#chat-state", "live");
        }
        browser.find("#start").click();
        awaitInEveryLane("received", "[1-9]\\d*");

        // Two chats and one race. Looking at the oldest tab would give it its turn back.
        eventually(() -> assertThat(subscribers("sse")).isEqualTo(2));
        browser.switchTo(oldest);
        browser.awaitText("#race-status", "Stopped. Another tab has started a race.");
        browser.find("#chat-text").click();
        browser.awaitText("#chat-state", "live");
    }

    private static int subscribers(String transport) {
        String path = "/actuator/metrics/pushbench.subscribers?tag=transport:" + transport;
        return Service.json(
                        service.get(path, "Authorization", "Bearer " + TOKEN).body())
                .at("/measurements/0/value")
                .asInt();
    }

    @Test
    void itFitsAPhoneFollowsDarkModeAndHidesTheToken() {
        openPage();
        assertThat(browser.run("return location.href"))
                .isEqualTo(service.uri("/").toString());
        String background = "return getComputedStyle(document.body).backgroundColor";
        Object light = browser.run(background);

        browser.devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 320, "height", 640, "deviceScaleFactor", 1, "mobile", true));
        browser.devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));

        eventually(() -> assertThat(browser.run("return document.documentElement.scrollWidth"))
                .isEqualTo(320L));
        assertThat(browser.run(background)).isNotEqualTo(light);
    }
}
