package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/**
 * Uses the live page as a person would, on a service that has a token and little history. The groups of cases are nested
 * so that they share one browser and one service, which take seconds to start.
 */
class LivePageIT {

    @AutoClose
    private static Browser browser;

    @AutoClose
    private static EmbeddedService service;

    @BeforeAll
    static void start() throws IOException {
        browser = Browser.start();
        // A page that comes through the proxy is of another origin than the UDP port, which it reaches directly.
        service = EmbeddedService.start(
                EngineName.CURSOR, "token=" + LivePage.TOKEN, "retention.size=96KB", "allowed-origins=*");
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        List<String> errors = browser.takeErrors();
        browser.closeTabs();
        assertThat(errors).isEmpty();
    }

    @Nested
    class Race extends LivePageRaceCases {
        Race() {
            super(new LivePage(browser, service));
        }
    }

    @Nested
    class Chat extends LivePageChatCases {
        Chat() {
            super(new LivePage(browser, service));
        }
    }

    @Nested
    class WebTransport extends WebTransportBrowserCases {
        WebTransport() {
            super(browser);
        }
    }

    @Nested
    class Connection extends LivePageConnectionCases {
        Connection() {
            super(new LivePage(browser, service));
        }
    }
}
