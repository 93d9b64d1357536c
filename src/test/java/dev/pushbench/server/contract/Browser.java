package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.rtc.Isolation;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;

/** Headless Chromium, found on the PATH. Its pages have WebRTC only where that cannot reach a network. */
public final class Browser implements AutoCloseable {

    private final ChromeDriverService chromedriver;
    private final RemoteWebDriver driver;

    private Browser(File browser, File driverProgram) throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(browser)
                .addArguments(
                        "--headless",
                        "--window-size=1200,1100",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root with it.
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, Level.SEVERE.getName()));
        chromedriver = new ChromeDriverService.Builder()
                .usingDriverExecutable(driverProgram)
                .usingAnyFreePort()
                .build();
        chromedriver.start();
        try {
            URL url = chromedriver.getUrl();
            HttpClient http = HttpClient.Factory.createDefault().createClient(url);
            driver = new RemoteWebDriver(
                    new HttpCommandExecutor(http, new AddHasCdp().getAdditionalCommands(), url), options);
        } catch (RuntimeException e) {
            chromedriver.stop();
            throw e;
        }
    }

    /** Skips the calling test without a browser, unless {@code -Dbrowser.required} makes that a failure. */
    public static Browser start() throws IOException {
        Optional<File> browser = onPath("chromium", "chromium-browser", "google-chrome", "chrome.exe");
        Optional<File> driver = onPath("chromedriver", "chromedriver.exe");
        boolean found = browser.isPresent() && driver.isPresent();
        if (Boolean.getBoolean("browser.required")) {
            assertThat(found).as("chromium and chromedriver are on the PATH").isTrue();
        } else if (!found) {
            System.err.println("SKIPPED: the browser tests need chromium and chromedriver on the PATH.");
        }
        assumeTrue(found, "chromium and chromedriver are not both on the PATH");
        return new Browser(browser.orElseThrow(), driver.orElseThrow());
    }

    private static Optional<File> onPath(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
    }

    /** The transports that a page may use here. */
    static List<String> transports() {
        return Stream.of("ws", "sse", "long-poll", "poll", "webrtc", "webtransport")
                .filter(transport -> !transport.equals("webrtc") || Isolation.allowsWebRtc())
                .toList();
    }

    /** Returns the new tab's handle. The scripts run before the page's own. */
    public String openTab(URI address, String... scripts) {
        driver.switchTo().newWindow(WindowType.TAB);
        if (!Isolation.allowsWebRtc()) {
            devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", "delete window.RTCPeerConnection"));
        }
        for (String script : scripts) {
            devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", script));
        }
        visit(address);
        return driver.getWindowHandle();
    }

    void visit(URI address) {
        driver.get(address.toString());
    }

    void doubleClick(String selector) {
        new Actions(driver).doubleClick(find(selector)).perform();
    }

    void switchTo(String tab) {
        driver.switchTo().window(tab);
    }

    /** Leaves the blank tab that the browser started with. */
    public void closeTabs() {
        List<String> tabs = List.copyOf(driver.getWindowHandles());
        tabs.stream().skip(1).forEach(tab -> driver.switchTo().window(tab).close());
        switchTo(tabs.get(0));
    }

    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** What the user sees in each element that matches. */
    public List<?> texts(String selector) {
        return (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
    }

    public void awaitText(String selector, String pattern) {
        Service.eventually(
                () -> assertThat(find(selector).getText()).as(selector).matches(pattern));
    }

    void choose(String selector, String value) {
        find(selector + " [value='" + value + "']").click();
    }

    /** Types into whatever has the focus. */
    public void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    void tabTo(String id) {
        for (int presses = 0; !id.equals(run("return document.activeElement.id")); presses++) {
            assertThat(presses).as("presses of Tab to reach #%s", id).isLessThan(20);
            new Actions(driver).sendKeys(Keys.TAB).perform();
        }
    }

    public Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    public void devTools(String command, Map<String, Object> parameters) {
        new AddHasCdp()
                .getImplementation(driver.getCapabilities(), new RemoteExecuteMethod(driver))
                .executeCdpCommand(command, parameters);
    }

    /** Uncaught exceptions, breaches of the content security policy and failed requests since the last call. */
    public List<String> takeErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            chromedriver.stop();
        }
    }
}
