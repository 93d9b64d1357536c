package dev.pushbench.server.contract;

import static dev.pushbench.server.contract.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** The steps that the tests of the live page share. */
final class LivePage {

    static final String TOKEN = "s3+cr&t%41#x";
    static final String LINK = "/?token=s3%2Bcr%26t%2541%23x";
    static final String[] AUTHORIZATION = {"Authorization", "Bearer " + TOKEN};

    /** Gives the page {@code say(text)}, which is quicker than any typist. */
    static final String SAY = """
            window.say = (text) => {
              document.getElementById('chat-text').value = text;
              document.getElementById('chat-form').requestSubmit();
            };
            """;

    /** Without it the browser asks for /favicon.ico, and logs the refusal as an error. */
    private static final String NO_ICON = """
            addEventListener('DOMContentLoaded', () =>
              document.head.append(Object.assign(document.createElement('link'), { rel: 'icon', href: 'data:,' })));
            """;

    final Browser browser;
    final Service service;

    LivePage(Browser browser, Service service) {
        this.browser = browser;
        this.service = service;
    }

    String open(String... scripts) {
        String tab = browser.openTab(service.uri(LINK), scripts);
        awaitText("#chat-state", "live");
        return tab;
    }

    /** For a test of single modules, which need not wait for the whole page to load. */
    void openBlank() {
        browser.openTab(service.uri("/openapi.json" + LINK.substring(1)), NO_ICON);
    }

    /**
     * Any white space counts as one space. The page does the waiting, since asking WebDriver again and again costs more
     * CPU than the page itself.
     */
    void awaitText(String selector, String pattern) {
        String script = """
                const [selector, pattern] = [arguments[0], new RegExp(`^(?:${arguments[1]})$`)];
                for (let tries = 0; ; tries++) {
                  const element = document.querySelector(selector);
                  const text = element?.checkVisibility() ? element.innerText.replace(/\\s+/g, ' ').trim() : null;
                  if ((text !== null && pattern.test(text)) || tries === 40) return text;
                  await new Promise((resolve) => setTimeout(resolve, 25));
                }
                """;
        eventually(() -> assertThat((String) browser.run(script, selector, pattern))
                .as(selector)
                .matches(pattern));
    }

    void chatOver(String transport) {
        eventually(() -> assertThat(browser.texts("#chat-transport [value='" + transport + "']"))
                .hasSize(1));
        browser.run("""
                const select = document.getElementById('chat-transport');
                select.value = arguments[0];
                select.dispatchEvent(new Event('change'));
                """, transport);
        awaitText("#chat-state", "live");
    }

    /** Returns once each transport that is not left out has delivered, so that a slow one is not stopped unconnected. */
    void startRace(String... leftOut) {
        browser.find("#start").click();
        Browser.transports().stream()
                .filter(transport -> !List.of(leftOut).contains(transport))
                .forEach(transport -> awaitText(cell(transport, "received"), "[1-9][\\d,]*"));
        awaitText("#sent", "[2-9]|[1-9][\\d,]+");
    }

    void useADarkPhone() {
        browser.devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 320, "height", 640, "deviceScaleFactor", 1, "mobile", true));
        browser.devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    }

    void assertFitsThePhone() {
        eventually(() -> assertThat(browser.run("return document.documentElement.scrollWidth"))
                .isEqualTo(320L));
        assertThat(browser.run("""
                return [...document.querySelectorAll('.card, .card p, #chat-log, tbody tr')]
                  .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.innerText);
                """)).as("text that overflows").isEqualTo(List.of());
    }

    static String cell(String transport, String column) {
        return "tr[data-transport='" + transport + "'] ." + column;
    }

    void awaitInEveryLane(String column, String pattern) {
        Browser.transports().forEach(transport -> awaitText(cell(transport, column), pattern));
    }
}
