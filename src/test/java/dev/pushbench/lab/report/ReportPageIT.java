package dev.pushbench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.Digest;
import dev.pushbench.lab.analysis.History;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.analysis.Tolerances;
import dev.pushbench.lab.monitor.MadeTrace;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.report.html.Html;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.server.contract.Browser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages that pushbench writes, in a real browser. */
class ReportPageIT {
    private static final String LONG = "the-notification-gateway-of-the-checkout-team-in-staging-";
    private static final String HOSTILE = "\"'></script><img src=x onerror=alert(1)><!-- {{title}} \\u003c";

    /** The first two charts over time. */
    private static final String LATENCY = "#close-ups figure:nth-child(1) ";

    private static final String CPU = "#close-ups figure:nth-child(2) ";

    @AutoClose
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = Browser.start();
    }

    @BeforeEach
    void openTab() {
        browser.openTab(URI.create("about:blank"));
        screen(1280, 720);
    }

    @AfterEach
    void nothingWentWrong() {
        List<String> errors = browser.takeErrors();
        browser.closeTabs();
        assertThat(errors).isEmpty();
    }

    @Test
    void theFirstScreenHoldsTheAnswerItsFiguresAndEveryWarning() {
        open(ReportFiles.write(
                transports()
                        .with(MadeRun.of("poll", 100).losing(3).repeats(250, 251, 252))
                        .with(MadeRun.of("ws", 100).repeat(4).doubted().latency(70))
                        .with(MadeRun.of("sse", 100).repeat(4).verdict(Verdict.INVALID))
                        .build(),
                folder));

        assertThat(onScreen(".headline, .notice, #answer .bars"))
                .contains(
                        "use ws",
                        "poll had 9 lost",
                        "Failed: 3 of",
                        "Invalid, and counted",
                        "the generator's own delay")
                .contains("Latency, p99 (ms) ws 2.1 1.75–2.25 sse 11", "CPU (cores)");
        assertThat(count("#figures .lines")).as("lines for one client count").isZero();
        assertThat(strings("#figures figcaption")).as("the same for all").doesNotContain("Wire per delivery (B)");
    }

    @Test
    void pointingGivesExactValuesInEveryChartOfTheRunAndDraggingZooms() {
        openCharts(transports());

        mouse("mouseMoved", 0.5);
        assertThat(text(LATENCY + ".legend")).isEqualTo("ws 2.101 sse 11.01");
        assertThat(text(CPU + ".legend")).isEqualTo("ws 0.1234 sse 0.5");
        assertThat(text(CPU + ".place")).isEqualTo(text(LATENCY + ".place")).matches("4\\.\\d+ seconds.*");

        mouse("mousePressed", 0.6);
        mouse("mouseReleased", 0.8);
        mouse("mouseMoved", 0.5);
        assertThat(text(CPU + ".place")).matches("7\\.\\d+ seconds.*");

        browser.find(CPU + ".reset").click();
        mouse("mouseMoved", 0.5);
        assertThat(text(CPU + ".place")).matches("4\\.\\d+ seconds.*");
    }

    @Test
    void theKeyboardReadsZoomsAndHides() {
        openCharts(transports());

        browser.find(LATENCY + ".plot").sendKeys(Keys.HOME, Keys.ARROW_RIGHT, "+");
        assertThat(text(LATENCY + "output")).isEqualTo("0.75 seconds from the start of the load; ws 2.101; sse 11.01");
        assertThat(browser.find(CPU + ".reset").isDisplayed()).isTrue();
        browser.press(Keys.ESCAPE);
        assertThat(browser.find(CPU + ".reset").isDisplayed()).isFalse();

        assertThat(paints(CPU, 0, 103, 176)).isTrue();
        browser.press(Keys.TAB);
        browser.press(Keys.ENTER);
        assertThat(text(CPU + ".legend")).isEqualTo("ws sse 0.5");
        await().until(() -> !paints(CPU, 0, 103, 176));
    }

    @Test
    void tablesSortByValueWithWhatIsLostAboveAllAndWhatIsMissingLast() {
        open(ReportFiles.write(
                transports()
                        .with(MadeRun.of("dead", 100).broken("no server"))
                        .with(MadeRun.of("leaky", 100).losing(100))
                        .with(MadeRun.of("poll", 100).latency(1500))
                        .build(),
                folder));
        String table = "#figures details details[open] ";
        assertThat(strings(table + "th")).containsSequence("p50 (ms)", "p90 (ms)", "p99 (ms)", "p99.9 (ms)");

        for (String order : List.of("ws sse poll leaky dead", "leaky poll sse ws dead", "ws sse dead leaky poll")) {
            browser.find(table + "th:nth-child(4) button").click();
            assertThat(text(table + "td:first-child")).isEqualTo(order);
        }
    }

    @Test
    void onADarkPhoneLongNamesStayWholeAndATapGivesValues() throws IOException {
        screen(360, 740);
        browser.devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
        media("screen", "dark");
        openCharts(named(LONG + "blue", LONG + "green"));

        assertThat(strings(LATENCY + ".name")).containsExactly(LONG + "blue/ws", LONG + "green/ws");
        assertThat(browser.find("body").getCssValue("background-color")).isEqualTo("rgba(20, 24, 29, 1)");
        await().until(() -> paints(LATENCY, 108, 184, 245));
        browser.devTools("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", List.of(spot(0.5))));
        browser.devTools("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
        await().untilAsserted(() -> assertThat(text(LATENCY + ".value")).isEqualTo("2.101 11.01"));
        assertNothingIsCutOff();

        assertThat(folder.resolve("export/figures/broadcast-100-clients_latency-ms-by-percentile.svg"))
                .content(UTF_8)
                .contains("blue/ws<", "green/ws<");
    }

    @Test
    void withoutScriptsAndInPrintTheChartsAreStillThere() {
        openCharts(transports());
        assertThat(browser.find(LATENCY + ".chart").isDisplayed()).isFalse();

        media("print", "dark");
        assertThat(browser.find(LATENCY + ".chart").isDisplayed()).isTrue();
        assertThat(browser.find(LATENCY + "canvas").isDisplayed()).isFalse();
        assertThat(browser.find("body").getCssValue("background-color")).isEqualTo("rgba(255, 255, 255, 1)");

        media("screen", "light");
        browser.devTools("Emulation.setScriptExecutionDisabled", Map.of("value", true));
        open(ReportFiles.write(transports().build(), folder.resolve("again")));
        assertThat(count("canvas, button")).isZero();
        assertThat(onScreen(".headline, .bars")).contains("use ws", "ws 2 1.75–2.25");
        assertThat(browser.find(LATENCY + ".chart").isDisplayed()).isTrue();
        assertThat(text(LATENCY + ".legend")).isEqualTo("ws sse");
    }

    @Test
    void everyKindOfPageKeepsNamesAsTextAndFitsAPhone() {
        screen(360, 740);
        Result old = named(HOSTILE, LONG).named(HOSTILE).build();
        Result now = named(LONG, HOSTILE).named(HOSTILE).on(HOSTILE).onDay(1).build();
        Tolerances tolerances = new Tolerances(List.of());
        History history = History.of(
                Stream.of(old, now)
                        .map(result -> Digest.of(HOSTILE, new Analysis(result)))
                        .toList(),
                tolerances);
        List<Document> pages = List.of(
                Outline.of(new Analysis(old)),
                new ComparisonOutline(new Comparison(old, now, tolerances), HOSTILE, LONG).document(),
                new TrendOutline(history).document(),
                recording(HOSTILE + LONG, 3));

        for (Document page : pages) {
            open(ReportFiles.page(page, folder.resolve(pages.indexOf(page) + ".html")));
            if (count(".lines") > 0) {
                awaitChart(".lines ");
                browser.find(".plot").sendKeys(Keys.END);
            }
            assertThat(count("figure")).isPositive();
            assertThat(text("header") + text("main")).contains(HOSTILE);
            assertThat(count("img, script")).isOne();
            assertNothingIsCutOff();
        }
    }

    @Test
    void aLivePageGrowsAndKeepsWhatItsReaderDid() throws IOException {
        AtomicInteger seconds = new AtomicInteger(3);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] page = Html.live(recording("server", seconds.get())).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        server.start();
        try {
            browser.openTab(URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
            awaitChart(".lines ");
            browser.run("document.querySelector('.plot').focus()");
            key("End");
            seconds.set(5);
            await().until(() -> text(".headline").contains("Over 5 s"));
            assertThat(strings(".place")).containsOnly("3 seconds");
            key("End");
            assertThat(strings(".place")).containsOnly("5 seconds");
        } finally {
            server.stop(0);
        }
        await().until(() -> browser.find("#gone").isDisplayed());
        assertThat(text(".headline")).contains("Over 5 s");
        assertThat(browser.takeErrors()).allMatch(error -> error.contains("net::ERR_"));
    }

    private static MadeResult transports() {
        return new MadeResult()
                .with(MadeRun.of("ws", 100).cpu(0.1234, 1).repeats(1.9, 2, 2.1))
                .with(MadeRun.of("sse", 100).cpu(0.5, 1).repeats(9, 10, 11));
    }

    private static MadeResult named(String fast, String slow) {
        return new MadeResult()
                .with(MadeRun.of("ws", 100).with("target", fast).repeats(1.9, 2, 2.1))
                .with(MadeRun.of("ws", 100).with("target", slow).repeats(10.8, 10.9, 11));
    }

    private static Document recording(String process, int seconds) {
        return MonitorOutline.of(
                process, Instant.EPOCH, new MadeResult().build().machine(), MadeTrace.rising(seconds));
    }

    private void openCharts(MadeResult result) {
        open(ReportFiles.write(result.build(), folder));
        awaitChart(CPU);
        awaitChart(LATENCY);
    }

    private static void open(Path page) {
        String address = page.toUri().toString();
        browser.devTools("Page.navigate", Map.of("url", address));
        await().until(() ->
                browser.run("return location.href + document.readyState").equals(address + "complete"));
    }

    private static void awaitChart(String figure) {
        browser.run("document.querySelector(arguments[0]).scrollIntoView()", figure);
        await().until(() -> count(figure + "canvas") > 0);
    }

    private static void screen(int width, int height) {
        browser.devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private static void media(String type, String scheme) {
        browser.devTools(
                "Emulation.setEmulatedMedia",
                Map.of("media", type, "features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** A point so far across the chart of latency. */
    private static Map<?, ?> spot(double share) {
        return (Map<?, ?>) browser.run("""
                const box = document.querySelector(arguments[0]).getBoundingClientRect();
                return {x: box.left + box.width * arguments[1], y: box.top + box.height / 2};
                """, LATENCY + ".u-over", share);
    }

    private static void mouse(String type, double share) {
        Map<?, ?> spot = spot(share);
        browser.devTools(
                "Input.dispatchMouseEvent",
                Map.of(
                        "type",
                        type,
                        "x",
                        spot.get("x"),
                        "y",
                        spot.get("y"),
                        "button",
                        type.equals("mouseMoved") ? "none" : "left",
                        "clickCount",
                        1));
    }

    /** Goes to whatever has the focus, which a live page may replace at any time. */
    private static void key(String key) {
        browser.devTools("Input.dispatchKeyEvent", Map.of("type", "rawKeyDown", "key", key));
    }

    private static boolean paints(String figure, int red, int green, int blue) {
        return (Boolean) browser.run("""
                const canvas = document.querySelector(arguments[0]);
                const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                return data.some((_, at) => at % 4 === 0 && arguments[1].every((part, i) => data[at + i] === part));
                """, figure + "canvas", List.of(red, green, blue));
    }

    private static void assertNothingIsCutOff() {
        assertThat((List<?>) browser.run("""
                document.querySelectorAll('details').forEach(fold => fold.open = true);
                const width = document.documentElement.clientWidth;
                return [...document.querySelectorAll('h1, p, td, .name, .value, figure')]
                  .filter(e => e.getBoundingClientRect().right > width || e.scrollWidth > width).map(e => e.outerHTML);
                """)).isEmpty();
    }

    private static String onScreen(String selector) {
        return (String) browser.run("""
                return [...document.querySelectorAll(arguments[0])].filter(e => e.getBoundingClientRect().bottom <= innerHeight)
                  .map(e => e.innerText).join(' ').replace(/\\s+/g, ' ');
                """, selector);
    }

    private static List<String> strings(String selector) {
        return browser.texts(selector).stream()
                .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                .toList();
    }

    private static String text(String selector) {
        return String.join(" ", strings(selector));
    }

    private static long count(String selector) {
        return (Long) browser.run("return document.querySelectorAll(arguments[0]).length", selector);
    }
}
