package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.ClientCookieEncoder;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One client's cookies, kept and sent back by the rules of RFC 6265. Netty reads and writes the headers. */
@API(status = INTERNAL)
public final class Cookies {
    // The limits of browsers.
    static final int MOST_COOKIES = 180;
    private static final int LARGEST_COOKIE = 4096;
    private static final long LONGEST_LIFE_SECONDS = Duration.ofDays(400).toSeconds();

    private final LongSupplier nanoClock;

    /** Oldest first. */
    private final List<Stored> jar = new ArrayList<>(0);

    private record Stored(Cookie cookie, String domain, boolean hostOnly, String path, String origin, long expiresAt) {
        boolean isReplacedBy(Stored other) {
            return cookie.name().equals(other.cookie.name())
                    && domain.equals(other.domain)
                    && hostOnly == other.hostOnly
                    && path.equals(other.path);
        }

        boolean goesTo(Endpoint to) {
            return (hostOnly ? to.host.equals(domain) : isWithin(to.host, domain))
                    && isBelow(to.path, path)
                    && (!cookie.isSecure() || to.isTrustworthy())
                    && (!to.leftOrigin || origin.equals(to.origin));
        }
    }

    /** A cookie that another client was given. Its domain is in lower case. */
    public record Given(String name, String value, String domain, boolean hostOnly, String path, boolean secure) {
        @Override
        public String toString() {
            return name;
        }
    }

    public Cookies() {
        this(System::nanoTime);
    }

    Cookies(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    public boolean isEmpty() {
        return jar.isEmpty();
    }

    void take(Endpoint from, HttpHeaders response) {
        if (!response.contains(HttpHeaderNames.SET_COOKIE)) {
            return;
        }
        for (String header : response.getAll(HttpHeaderNames.SET_COOKIE)) {
            Cookie cookie = decode(header);
            if (cookie != null
                    && cookie.name().length() + cookie.value().length() <= LARGEST_COOKIE
                    && (!cookie.isSecure() || from.isTrustworthy())) {
                store(cookie, from);
            }
        }
    }

    private static @Nullable Cookie decode(String header) {
        try {
            return ClientCookieDecoder.LAX.decode(header);
        } catch (IllegalArgumentException unfitNameOrAttribute) {
            return null;
        }
    }

    private void store(Cookie cookie, Endpoint from) {
        String domain = cookie.domain() == null ? "" : cookie.domain().toLowerCase(Locale.ROOT);
        domain = domain.startsWith(".") ? domain.substring(1) : domain;
        // No list of public suffixes is at hand, so only the likes of "com" are known to be too wide.
        if (!domain.isEmpty() && !domain.equals(from.host) && !(domain.contains(".") && isWithin(from.host, domain))) {
            return;
        }
        String path = cookie.path() != null && cookie.path().startsWith("/")
                ? cookie.path()
                : from.path.substring(0, Math.max(1, from.path.lastIndexOf('/')));
        long life = cookie.maxAge() == Cookie.UNDEFINED_MAX_AGE
                ? LONGEST_LIFE_SECONDS
                : Math.max(0, Math.min(cookie.maxAge(), LONGEST_LIFE_SECONDS));
        long expiresAt = nanoClock.getAsLong() + TimeUnit.SECONDS.toNanos(life);
        put(new Stored(cookie, domain.isEmpty() ? from.host : domain, domain.isEmpty(), path, from.origin, expiresAt));
    }

    public void add(Given given) {
        Cookie cookie = new DefaultCookie(given.name, given.value);
        cookie.setSecure(given.secure);
        long expiresAt = nanoClock.getAsLong() + TimeUnit.SECONDS.toNanos(LONGEST_LIFE_SECONDS);
        put(new Stored(cookie, given.domain.replaceAll("[\\[\\]]", ""), given.hostOnly, given.path, "", expiresAt));
    }

    /** It only reads the other jar. */
    public void addAll(Cookies other) {
        other.jar.forEach(this::put);
    }

    private void put(Stored fresh) {
        if (jar.stream().anyMatch(old -> old.isReplacedBy(fresh))) {
            jar.replaceAll(old -> old.isReplacedBy(fresh) ? fresh : old);
        } else {
            jar.add(fresh);
        }
        dropExpired();
        if (jar.size() > MOST_COOKIES) {
            jar.remove(0);
        }
    }

    private void dropExpired() {
        long now = nanoClock.getAsLong();
        jar.removeIf(stored -> now - stored.expiresAt >= 0);
    }

    void addTo(Endpoint to, HttpHeaders request) {
        if (jar.isEmpty()) {
            return;
        }
        dropExpired();
        List<Cookie> due = jar.stream()
                .filter(stored -> stored.goesTo(to))
                .sorted(Comparator.comparingInt(stored -> -stored.path.length()))
                .map(Stored::cookie)
                .toList();
        if (!due.isEmpty()) {
            String own = request.get(HttpHeaderNames.COOKIE);
            request.set(HttpHeaderNames.COOKIE, (own == null ? "" : own + "; ") + ClientCookieEncoder.LAX.encode(due));
        }
    }

    private static boolean isWithin(String host, String domain) {
        return host.equals(domain) || (host.endsWith("." + domain) && !Endpoint.isAddress(host));
    }

    private static boolean isBelow(String path, String scope) {
        return path.startsWith(scope)
                && (path.length() == scope.length() || scope.endsWith("/") || path.charAt(scope.length()) == '/');
    }
}
