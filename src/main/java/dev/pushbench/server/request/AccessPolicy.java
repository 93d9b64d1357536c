package dev.pushbench.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.page.PageFiles;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Who may use the service: the origin check with its CORS headers, and the token. */
@Component
public final class AccessPolicy {
    private static final String BEARER = "Bearer ";
    private static final String HEALTH = "/actuator/health";

    private final Set<String> allowedOrigins;
    private final @Nullable String token;
    private final PageFiles page;

    AccessPolicy(Settings settings, PageFiles page) {
        this.page = page;
        allowedOrigins =
                settings.allowedOrigins().stream().map(AccessPolicy::normalise).collect(Collectors.toSet());
        token = settings.token();
    }

    public void checkOrigin(Request call) {
        String origin = call.header(HttpHeaders.ORIGIN);
        if (origin == null) {
            return;
        }
        if (allowedOrigins.contains(normalise(origin)) || allowedOrigins.contains("*")) {
            call.setResponseHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            call.setResponseHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Location, Retry-After");
            call.setResponseHeader(HttpHeaders.VARY, HttpHeaders.ORIGIN);
        } else if (!isOwn(normalise(origin), call.header(HttpHeaders.HOST))) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN, "The origin '" + origin + "' is not listed in pushbench.allowed-origins");
        }
    }

    /** Sets the headers of the answer, a 204, if this is a preflight, which browsers send without the token. */
    public boolean answerPreflight(Request call) {
        if (!HttpMethod.OPTIONS.matches(call.method())
                || call.header(HttpHeaders.ORIGIN) == null
                || call.header(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD) == null) {
            return false;
        }
        call.setResponseHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE");
        call.setResponseHeader(
                HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS,
                "Authorization, Cache-Control, Content-Type, Idempotency-Key, Last-Event-ID");
        call.setResponseHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "3600");
        return true;
    }

    public void checkToken(Request call) {
        if (token == null || isOpen(call.path())) {
            return;
        }
        if (!matches(token, bearerToken(call)) && !matches(token, call.parameter("token"))) {
            call.setResponseHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            throw new Refusal(
                    HttpStatus.UNAUTHORIZED,
                    "The token is missing or wrong; send pushbench.token as 'Authorization: Bearer' or as ?token=");
        }
    }

    private boolean isOpen(String path) {
        return path.equals(HEALTH) || path.startsWith(HEALTH + "/") || page.has(path);
    }

    private static @Nullable String bearerToken(Request call) {
        String header = call.header(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : null;
    }

    private static boolean matches(String token, @Nullable String offered) {
        return offered != null && MessageDigest.isEqual(token.getBytes(UTF_8), offered.getBytes(UTF_8));
    }

    /** Either scheme will do, since a proxy in front may have ended TLS. */
    private static boolean isOwn(String origin, @Nullable String host) {
        return host != null
                && (origin.equals(normalise("http://" + host)) || origin.equals(normalise("https://" + host)));
    }

    private static String normalise(String origin) {
        String lower = origin.toLowerCase(Locale.ROOT);
        String defaultPort = lower.startsWith("https://") ? ":443" : ":80";
        return lower.endsWith(defaultPort) ? lower.substring(0, lower.length() - defaultPort.length()) : lower;
    }
}
