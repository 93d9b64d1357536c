package dev.pushbench.lab.client;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.ClientCookieEncoder;
import io.netty.handler.codec.http.cookie.Cookie;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One client's cookies. Each goes back to the host that set it, on every path, until that host takes it away. */
final class Cookies {
    private final Map<String, Map<String, Cookie>> byHost = new HashMap<>(0);

    void take(Endpoint from, HttpHeaders response) {
        if (!response.contains(HttpHeaderNames.SET_COOKIE)) {
            return;
        }
        Map<String, Cookie> jar = byHost.computeIfAbsent(from.host, host -> new LinkedHashMap<>());
        for (String header : response.getAll(HttpHeaderNames.SET_COOKIE)) {
            Cookie cookie = ClientCookieDecoder.LAX.decode(header);
            if (cookie == null) {
                continue;
            }
            if (cookie.maxAge() != Cookie.UNDEFINED_MAX_AGE && cookie.maxAge() <= 0) {
                jar.remove(cookie.name());
            } else {
                jar.put(cookie.name(), cookie);
            }
        }
    }

    void addTo(Endpoint to, HttpHeaders request) {
        Map<String, Cookie> jar = byHost.get(to.host);
        if (jar != null && !jar.isEmpty()) {
            String own = request.get(HttpHeaderNames.COOKIE);
            request.set(
                    HttpHeaderNames.COOKIE,
                    (own == null ? "" : own + "; ") + ClientCookieEncoder.LAX.encode(jar.values()));
        }
    }
}
