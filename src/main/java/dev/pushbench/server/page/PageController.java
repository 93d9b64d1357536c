package dev.pushbench.server.page;

import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Serves the live page. As an annotated controller it runs on the reactive and the servlet stack alike. */
@RestController
final class PageController {

    /** Trusted Types make the browser refuse any string that would be parsed as markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final PageFiles files;

    PageController(PageFiles files) {
        this.files = files;
    }

    @GetMapping("/")
    ResponseEntity<byte[]> page() {
        return serve("/");
    }

    @GetMapping("/page/{*name}")
    ResponseEntity<byte[]> file(@PathVariable String name) {
        return serve("/page" + name);
    }

    private ResponseEntity<byte[]> serve(String path) {
        PageFiles.PageFile file = files.find(path);
        if (file == null) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        return ResponseEntity.ok()
                .contentType(file.type())
                .eTag(file.digest())
                .cacheControl(CacheControl.noCache())
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                // The page's own address may hold the token.
                .header("Referrer-Policy", "strict-origin")
                // Only an isolated page gets a clock that is fine enough for latencies below a millisecond.
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cross-Origin-Embedder-Policy", "require-corp")
                .body(file.content());
    }
}
