package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.LivePage.AUTHORIZATION;
import static dev.pushbench.server.contract.LivePage.SAY;
import static dev.pushbench.server.contract.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Each line of the chat is shown once, in order and as it was typed. */
abstract class LivePageChatCases {

    private final LivePage page;
    private final Browser browser;
    private final Service service;

    LivePageChatCases(LivePage page) {
        this.page = page;
        browser = page.browser;
        service = page.service;
    }

    /** The texts in the chat's topic that begin so. All tests share that topic. */
    private List<String> inTopic(String prefix) {
        String reply = service.get("/topics/live-page-chat/poll?after=start", AUTHORIZATION)
                .body();
        return Service.json(reply)
                .get("messages")
                .valueStream()
                .map(message -> Service.json(message.get("data").asString())
                        .path("text")
                        .asString(""))
                .filter(text -> text.startsWith(prefix))
                .toList();
    }

    private void awaitChatToEndWith(List<String> said) {
        eventually(() -> assertThat(browser.texts("#chat-log span").stream().map(String::valueOf))
                .endsWith(said.toArray(String[]::new)));
        eventually(() -> assertThat(browser.texts("#chat-unsent p")).isEmpty());
    }

    @Test
    void twoTabsChatOnEveryTransportAndMarkupIsShownAsTyped() {
        String first = page.open();
        browser.find("#chat-name").clear();
        browser.find("#chat-name").sendKeys("<i>Ann</i>");
        String second = page.open();
        List<String> said = new ArrayList<>();

        browser.switchTo(first);
        for (String transport : Browser.transports()) {
            page.chatOver(transport);
            String text = "<img src=x onerror=alert(1)>  &amp; \"" + transport + "\"";
            browser.find("#chat-text").sendKeys(text, Keys.ENTER);
            said.add(text);
            awaitChatToEndWith(said);
        }
        browser.switchTo(second);
        awaitChatToEndWith(said);
        assertThat(browser.find("#chat-said p:last-child b").getText()).isEqualTo("<i>Ann</i>");
        browser.find("#chat-text").sendKeys("</p><script>", Keys.ENTER);
        said.add("</p><script>");
        awaitChatToEndWith(said);
        service.post("/topics/live-page-chat/messages", "null".getBytes(UTF_8), AUTHORIZATION);
        said.add("null");

        browser.switchTo(first);
        awaitChatToEndWith(said);
    }

    @Test
    void quickLinesKeepTheirOrderAndAChangeOfTransportDuringASendRepeatsNone() {
        page.open(SAY, """
                // Holds back every first line, which the others would overtake.
                const realFetch = fetch;
                window.fetch = async (url, options) => {
                  await new Promise((resolve) => setTimeout(resolve, options.body?.includes(' 1"') ? 100 : 0));
                  return realFetch(url, options);
                };
                """);
        List<String> said = new ArrayList<>();
        for (String transport : Browser.transports()) {
            page.chatOver(transport);
            List<String> lines =
                    Stream.of(1, 2, 3).map(n -> "quick " + transport + " " + n).toList();
            browser.run("""
                    arguments[0].forEach(say);
                    const select = document.getElementById('chat-transport');
                    select.value = select.value === 'sse' ? 'ws' : 'sse';
                    select.dispatchEvent(new Event('change'));
                    """, lines);
            said.addAll(lines);
            awaitChatToEndWith(said);
            assertThat(
                            browser.run(
                                    "return document.getElementById('chat-text').value + document.getElementById('chat-error').innerText"))
                    .isEqualTo("");
        }
        assertThat(inTopic("quick")).isEqualTo(said);
    }

    @Test
    void anUnsentLineOutlivesAReloadAndARefusedOneIsHandedBack() {
        page.open(SAY);
        page.chatOver("sse");
        browser.run("""
                window.fetch = async () => Response.json({ detail: 'Too long' }, { status: 413 });
                say('refused');
                """);
        page.awaitText("#chat-error", "The server refused your message. Too long.");
        assertThat(browser.find("#chat-text").getDomProperty("value")).isEqualTo("refused");

        browser.run("window.fetch = () => new Promise(() => {}); say('reloaded')");
        browser.visit(service.uri("/"));
        awaitChatToEndWith(List.of("reloaded"));
        assertThat(inTopic("re")).containsExactly("reloaded");
    }
}
