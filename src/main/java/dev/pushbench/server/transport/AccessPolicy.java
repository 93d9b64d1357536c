package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.config.Settings;
import java.security.MessageDigest;
import java.time.Duration;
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
final class AccessPolicy {
    private static final String BEARER = "Bearer ";
    private static final String HEALTH = "/actuator/health";

    private final Set<String> allowedOrigins;
    private final @Nullable String token;

    AccessPolicy(Settings settings) {
        allowedOrigins =
                settings.allowedOrigins().stream().map(AccessPolicy::normalise).collect(Collectors.toSet());
        token = settings.token();
    }

    void checkOrigin(Call call) {
        String origin = call.header(HttpHeaders.ORIGIN);
        if (origin == null) {
            return;
        }
        if (allowedOrigins.contains(normalise(origin)) || allowedOrigins.contains("*")) {
            HttpHeaders headers = call.response().getHeaders();
            headers.setAccessControlAllowOrigin(origin);
            headers.set(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, HttpHeaders.RETRY_AFTER);
            headers.add(HttpHeaders.VARY, HttpHeaders.ORIGIN);
        } else if (!isOwn(normalise(origin), call.header(HttpHeaders.HOST))) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN, "The origin '" + origin + "' is not listed in pushbench.allowed-origins");
        }
    }

    /** Sets up the answer if this is a preflight, which browsers send without the token. */
    boolean answerPreflight(Call call) {
        if (!call.request().getMethod().equals(HttpMethod.OPTIONS)
                || call.header(HttpHeaders.ORIGIN) == null
                || call.header(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD) == null) {
            return false;
        }
        HttpHeaders headers = call.response().getHeaders();
        headers.set(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST");
        headers.set(
                HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS,
                "Authorization, Cache-Control, Content-Type, Idempotency-Key, Last-Event-ID");
        headers.setAccessControlMaxAge(Duration.ofHours(1));
        call.response().setStatusCode(HttpStatus.NO_CONTENT);
        return true;
    }

    void checkToken(Call call) {
        if (token == null || call.path().equals(HEALTH) || call.path().startsWith(HEALTH + "/")) {
            return;
        }
        if (!matches(token, bearerToken(call)) && !matches(token, call.parameter("token"))) {
            call.response().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            throw new Refusal(
                    HttpStatus.UNAUTHORIZED,
                    "The token is missing or wrong; send pushbench.token as 'Authorization: Bearer' or as ?token=");
        }
    }

    private static @Nullable String bearerToken(Call call) {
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
