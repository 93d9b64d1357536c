package dev.pushbench.server.page;

import dev.pushbench.server.config.Settings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Serves the live page. As an annotated controller it runs on the reactive and the servlet stack alike. */
@RestController
final class PageController {

    /** Trusted Types make the browser refuse any string that would be parsed as markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'%s; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    /** The hosts that a policy can name. */
    private static final Pattern HOST = Pattern.compile("([A-Za-z0-9.-]+)(:[0-9]+)?");

    private final PageFiles files;
    private final boolean webTransport;

    PageController(PageFiles files, Settings settings) {
        this.webTransport = settings.webtransport().enabled();
        this.files = files;
    }

    @GetMapping("/")
    ResponseEntity<byte[]> page(@RequestHeader(name = HttpHeaders.HOST, defaultValue = "") String host) {
        return serve("/", webTransport ? quicSources(host) : "");
    }

    @GetMapping("/page/{*name}")
    ResponseEntity<byte[]> file(@PathVariable String name) {
        return serve("/page" + name, "");
    }

    /** WebTransport may have a port of its own, and a page on localhost reaches it by address. */
    private static String quicSources(String host) {
        Matcher name = HOST.matcher(host);
        if (!name.matches()) {
            return "";
        }
        return " https://" + name.group(1) + ":*" + (name.group(1).equals("localhost") ? " https://127.0.0.1:*" : "");
    }

    private ResponseEntity<byte[]> serve(String path, String moreSources) {
        PageFiles.PageFile file = files.find(path);
        if (file == null) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        return ResponseEntity.ok()
                .contentType(file.type())
                .eTag(file.digest())
                .cacheControl(CacheControl.noCache())
                .header("Content-Security-Policy", POLICY.formatted(moreSources))
                .header("X-Content-Type-Options", "nosniff")
                // The page's own address may hold the token.
                .header("Referrer-Policy", "strict-origin")
                // Only an isolated page gets a clock that is fine enough for latencies below a millisecond.
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cross-Origin-Embedder-Policy", "require-corp")
                .body(file.content());
    }
}
