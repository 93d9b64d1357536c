package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.LivePage.LINK;
import static dev.pushbench.server.contract.LivePage.TOKEN;
import static dev.pushbench.server.contract.LivePage.cell;
import static dev.pushbench.server.contract.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** What the race counts, and what it says at the end. */
abstract class LivePageRaceCases {

    private final LivePage page;
    private final Browser browser;
    private final Service service;

    LivePageRaceCases(LivePage page) {
        this.page = page;
        browser = page.browser;
        service = page.service;
    }

    private int number(String selector) {
        return Integer.parseInt(browser.find(selector).getText().replace(",", ""));
    }

    @Test
    void everyTransportDeliversEverythingAcrossADroppedConnectionByKeyboardAlone() {
        browser.openTab(service.uri("/"));
        page.awaitText("#sign-in h2", "This server needs its token");
        browser.press("wrong", Keys.ENTER);
        page.awaitText("#sign-in-error", "That is not this server's token.");
        assertThat(browser.takeErrors()).hasSize(2).allMatch(error -> error.contains("401"));
        browser.press(TOKEN, Keys.ENTER);
        page.awaitText("#start", "Start the race");

        browser.tabTo("start");
        browser.press(Keys.ENTER);
        page.awaitInEveryLane("received", "[1-9]\\d*");
        browser.tabTo("drop");
        browser.press(Keys.SPACE);
        page.awaitInEveryLane("detail", "Resumed, and caught up on [1-9]\\d*");
        browser.press(Keys.chord(Keys.SHIFT, Keys.TAB));
        browser.press(Keys.ENTER);

        int racers = Browser.transports().size();
        page.awaitText("#race-status", "All \\S+ messages arrived on " + racers + " transports, once and in order.");
        for (String transport : Browser.transports()) {
            assertThat(number(cell(transport, "received"))).isEqualTo(number("#sent"));
            assertThat(number(cell(transport, "missed"))).isZero();
            assertThat(browser.find(cell(transport, "median")).getText()).matches("[\\d.]+ m?s");
            assertThat(browser.find("polyline[data-transport='" + transport + "']")
                            .getDomAttribute("points"))
                    .matches("[\\d.]+,[\\d.]+( [\\d.]+,[\\d.]+)+");
        }
        page.awaitText("#gauges", "CPU.*\\d%\\sTCP connections\\s[1-9]\\d*\\sHeap in use\\s[1-9][\\d,]* MB.*");
    }

    @Test
    void whatExpiresDuringADropIsCountedAsMissed() {
        page.open();
        browser.choose("#size", "16384");
        page.startRace();
        browser.find("#drop").click();
        page.awaitInEveryLane("detail", "Resumed.*");
        browser.find("#start").click();

        page.awaitText("#race-status", "Not all .* on: WebSocket, Server-sent events, Long polling, Short.*");
        for (String transport : Browser.transports()) {
            assertThat(number(cell(transport, "missed")))
                    .isPositive()
                    .isEqualTo(number("#sent") - number(cell(transport, "received")));
        }
    }

    @Test
    void aLaneNoticesSilentLossAndRepeats() {
        page.openBlank();
        Object account = browser.run("""
                const { Lane } = await import('/page/race/lane.js');
                const lane = new Lane({}, { sentAt: () => 0 });
                ['1 x', '2 x', '2 x', '5 x', '4 x'].forEach((text) => lane.onMessage(text));
                return [lane.received, lane.missed, lane.misplaced];
                """);
        assertThat(account).isEqualTo(List.of(3L, 2L, 2L));
    }

    @Test
    void whatTheNetworkKeptBackIsNotCalledALoss() {
        page.openBlank();
        Object result = browser.run("""
                const { commentary } = await import('/page/race/commentary.js');
                const lanes = [['A', 7, 'closed'], ['B', 5, 'failed'], ['C', 6, 'closed']].map(
                  ([name, received, state]) => ({ transport: { name }, received, state, hasConnected: true }));
                return commentary({ phase: 'over', feed: { sent: 9 }, published: 7, lanes, racers: lanes });
                """);
        assertThat(result)
                .isEqualTo("All 7 messages arrived on 1 transport, once and in order. Lost the connection: B."
                        + " Had not caught up: C. The server did not confirm the last 2 messages.");
    }

    @Test
    void aRaceThatIsStoppedAtOnceBlamesNoTransport() {
        page.openBlank();
        Object states = browser.run("""
                const { Race } = await import('/page/race/race.js');
                window.WebSocket = window.EventSource = class { addEventListener() {} close() {} };
                window.fetch = () => new Promise(() => {});
                const race = new Race({});
                await race.stop();
                return race.lanes.slice(0, 4).map((lane) => lane.state + lane.cause);
                """);
        assertThat(states).isEqualTo(List.of("closed", "closed", "closed", "closed"));
    }

    @Test
    void theFeedHoldsBackWhileTheServerIsBehind() {
        page.openBlank();
        Object sent = browser.run("""
                const { Feed } = await import('/page/race/feed.js');
                let socket;
                window.WebSocket = class { static OPEN = 1; readyState = 1; constructor() { socket = this; } send() {} };
                const feed = new Feed('any', { rate: () => 200, size: () => 65536 });
                const tryTwenty = () => Array.from({ length: 20 }, () => (feed.start(), feed.stop(), feed.sent)).at(-1);
                return [tryTwenty(), (socket.onmessage(), tryTwenty())];
                """);
        assertThat(sent).isEqualTo(List.of(8L, 9L));
    }

    @Test
    void aDoubleClickOnStopKeepsTheResult() {
        page.open();
        browser.doubleClick("#start");
        page.awaitInEveryLane("received", "[2-9]|[1-9]\\d+");
        // The second press of a keyboard or a finger is not marked as one. This one comes as the result appears.
        browser.run("""
                const button = document.getElementById('start');
                new MutationObserver(() => button.click()).observe(button, { childList: true });
                """);
        browser.doubleClick("#start");

        page.awaitText("#start[aria-disabled]", "Start again");
        eventually(() -> assertThat(browser.find("#start").getDomAttribute("aria-disabled"))
                .isEqualTo("false"));
        assertThat(browser.find("#race-status").getText()).matches("All \\S+ messages arrived on \\d transports.*");
    }

    @Test
    void aRaceThatRunsOutOfTimeHasAResultAndShowsTheRateThatItReached() {
        page.open("""
                const realTimeout = setTimeout;
                // Timers that are too slow for more than 20 messages a second.
                window.setTimeout = (task, ms) =>
                  ms === 600000 ? (window.passTenMinutes = task, 0) : realTimeout(task, Math.max(ms, 50));
                """);
        page.useADarkPhone();
        browser.choose("#rate", "200");
        page.startRace();
        String shortfall = "Reached (20|1?\\d(\\.\\d)?)/s, not 200/s. No more gets through.";
        page.awaitText("#pace", shortfall);

        browser.run("passTenMinutes()");

        page.awaitText(
                "#race-status",
                "The ten minutes are up. All \\S+ messages arrived on "
                        + Browser.transports().size() + " transports, once and in order.");
        page.awaitInEveryLane("median", "[\\d.]+ m?s");
        assertThat(browser.find("#pace").getText()).matches(shortfall);
        page.assertFitsThePhone();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ws|long-poll|webrtc; WebSocket, Long polling
            sse|poll;            Server-sent events, Short polling
            """)
    void aTransportThatNeverConnectsIsNotBlamedForLosingMessages(String routes, String names) {
        browser.openTab(service.uri(LINK), """
                const astray = (url) => String(url).replace(/(race-\\w+)\\/(%s)\\?/, '$1/nowhere?');
                const realFetch = fetch;
                window.fetch = (url, options) => realFetch(astray(url), options);
                for (const name of ['WebSocket', 'EventSource']) {
                  window[name] = class extends window[name] { constructor(url) { super(astray(url)); } };
                }
                """.formatted(routes));
        page.awaitText("#chat-state", "live");
        List<String> blocked =
                Browser.transports().stream().filter(id -> id.matches(routes)).toList();
        page.startRace(blocked.toArray(String[]::new));
        blocked.forEach(id -> page.awaitText(cell(id, "detail"), "Could not connect.*"));
        browser.find("#start").click();

        page.awaitText(
                "#race-status",
                "All \\S+ messages arrived on %d transports, once and in order. Could not connect: %s."
                        .formatted(
                                Browser.transports().size() - blocked.size(),
                                blocked.contains("webrtc") ? names + ", WebRTC" : names));
        blocked.forEach(
                id -> assertThat(browser.find(cell(id, "missed")).getText()).isEqualTo("–"));
        assertThat(browser.takeErrors()).allMatch(error -> error.contains("/nowhere?"));
    }
}
