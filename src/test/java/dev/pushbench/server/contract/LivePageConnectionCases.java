package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.LivePage.AUTHORIZATION;
import static dev.pushbench.server.contract.LivePage.LINK;
import static dev.pushbench.server.contract.LivePage.SAY;
import static dev.pushbench.server.contract.LivePage.TOKEN;
import static dev.pushbench.server.contract.LivePage.cell;
import static dev.pushbench.server.contract.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.rtc.Isolation;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the page gets in, and what it does when the network or a transport is missing. */
abstract class LivePageConnectionCases {

    private final LivePage page;
    private final Browser browser;
    private final Service service;

    LivePageConnectionCases(LivePage page) {
        this.page = page;
        browser = page.browser;
        service = page.service;
    }

    @Test
    void aLinkSignsInWithATokenThatWasPastedAsItIsOrSaysThatItIsWrong() {
        browser.openTab(service.uri("/?token=wrong"));
        page.awaitText("#sign-in-error", "The token in this link is wrong.");
        for (String token : List.of(TOKEN, "s3+cr%26t%2541%23x")) {
            browser.visit(service.uri("/?token=" + token));
            page.awaitText("#engine", "cursor");
            assertThat(browser.run("return location.href"))
                    .isEqualTo(service.uri("/").toString());
        }
        assertThat(browser.takeErrors()).allMatch(error -> error.contains("401"));
    }

    @Test
    void aSilentNetworkIsReportedOnEveryTransportAndSwallowsNoLine() throws IOException {
        try (FailingProxy proxy = new FailingProxy(service)) {
            Map<String, String> tabs = new LinkedHashMap<>();
            for (String transport : Browser.transports()) {
                tabs.put(transport, browser.openTab(proxy.uri(LINK), SAY));
                page.chatOver(transport);
            }
            page.useADarkPhone();
            page.startRace();
            proxy.goSilent();
            tabs.forEach((transport, tab) -> {
                browser.switchTo(tab);
                // UDP does not pass the proxy.
                browser.run(
                        "RTCDataChannel.prototype.send = WritableStreamDefaultWriter.prototype.write = async () => {}");
                browser.run("say(arguments[0])", "silent " + transport);
            });

            page.awaitText("#race-status", "The server does not answer. The feed waits for it.");
            assertThat(browser.texts("#pace")).isEqualTo(List.of(""));
            page.awaitInEveryLane("connection", "retrying\\sThe server does not answer");
            tabs.forEach((transport, tab) -> {
                browser.switchTo(tab);
                page.awaitText("#chat-state", "retrying: The server does not answer");
                page.awaitText("#chat-unsent", "Guest \\d+ silent " + transport + " not sent yet");
            });
            page.assertFitsThePhone();
            proxy.recover();

            List<String> said = tabs.keySet().stream().map("silent "::concat).toList();
            for (String tab : tabs.values()) {
                browser.switchTo(tab);
                eventually(() -> assertThat(
                                browser.texts("#chat-said span").stream().map(String::valueOf))
                        .containsOnlyOnceElementsOf(said));
                eventually(() -> assertThat(browser.texts("#chat-unsent p")).isEmpty());
            }
            browser.find("#start").click();
            page.awaitText("#race-status", "All \\S+ messages arrived on " + tabs.size() + " transports.*");
            browser.closeTabs();
        }
    }

    @Test
    void aConnectionThatAloneGoesSilentIsReplaced() {
        page.openBlank();
        Object states = browser.run("""
                const { post, useToken } = await import('/page/api.js');
                useToken(arguments[0]);
                const { Subscription } = await import('/page/subscription.js');
                const realTimeout = setTimeout;
                // Time runs fast, except while a request is under way.
                let answered = await post('lonely', 'unheard');
                const realFetch = fetch;
                window.fetch = (...request) => (answered = realFetch(...request).then(async (r) => new Response(await r.text())));
                window.setTimeout = (task, ms) => realTimeout(async () => (await answered, task()), ms / 20);
                const deaf = { connect: (link) => new Promise(() => link.onOpen()) };
                const states = [];
                await new Promise((resolve) => new Subscription(deaf, { topic: 'lonely', cursor: 'start' }, {
                  onState: (...state) => states.push(state.join(' ').trim()) === 4 && resolve(),
                }));
                return states.slice(0, 4);
                """, TOKEN);
        assertThat(states).isEqualTo(List.of("connecting", "live", "retrying Messages have stopped arriving", "live"));
    }

    @Test
    void tabsTakeTurnsSoThatTheSixConnectionsNeverRunOut() {
        String oldest = page.open();
        browser.choose("#chat-transport", "sse");
        browser.find("#start").click();
        for (String transport : List.of("long-poll", "sse")) {
            page.open();
            page.chatOver(transport);
        }
        page.startRace();

        // Two chats and one race. Looking at the oldest tab would give it its turn back.
        eventually(() -> assertThat(subscribers("sse")).isEqualTo(2));
        browser.switchTo(oldest);
        page.awaitText("#race-status", "Stopped. Another tab has started a race.");
        browser.find("#chat-text").click();
        page.awaitText("#chat-state", "live");
    }

    private int subscribers(String transport) {
        String path = "/actuator/metrics/pushbench.subscribers?tag=transport:" + transport;
        return Service.json(service.get(path, AUTHORIZATION).body())
                .at("/measurements/0/value")
                .asInt();
    }

    @Test
    void whereTheServerHasNoWebRtcAPhoneSaysWhyInPlainWordsAndUsesTheOthers() {
        Isolation.assume();
        String detail = "WebRTC's native library could not be loaded (<b>/tmp/" + "libwebrtc".repeat(12) + ".so</b>).";
        page.open("""
                const realFetch = fetch;
                window.fetch = async (url, options) => url.pathname.endsWith('/webrtc')
                  ? Response.json({ detail: "%s" }, { status: 501 })
                  : realFetch(url, options);
                """.formatted(detail));
        page.useADarkPhone();
        String reason = "This server cannot load its WebRTC library";
        page.awaitText("#chat-absent-reason", reason + ", so the chat does not offer it.");
        eventually(() ->
                assertThat(browser.texts("#chat-transport option")).hasSize(5).noneMatch("WebRTC"::equals));
        browser.find("#chat-absent summary").click();
        assertThat(browser.find("#chat-absent-remedy").getText()).isEqualTo(detail);

        page.startRace("webrtc");
        page.awaitText(cell("webrtc", "state"), "unavailable");
        page.awaitText(cell("webrtc", "detail"), reason);
        browser.find("#start").click();
        page.awaitText("#race-status", "All \\S+ messages arrived on 5 transports, once and in order.");
        page.assertFitsThePhone();
    }

    @Test
    void aBrowserWithoutWebRtcIsNotOfferedItAndThePageFitsAPhoneInDarkMode() {
        page.open(SAY, "delete window.RTCPeerConnection");
        page.awaitText("#chat-absent", "This browser has WebRTC turned off, so the chat does not offer it.");
        eventually(() -> assertThat(browser.texts("#chat-transport option")).hasSize(5));
        String background = "return getComputedStyle(document.body).backgroundColor";
        Object light = browser.run(background);

        page.useADarkPhone();
        browser.run("say('w'.repeat(200))");

        page.assertFitsThePhone();
        assertThat(browser.run(background)).isNotEqualTo(light);
    }
}
