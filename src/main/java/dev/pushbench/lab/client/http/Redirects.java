package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apiguardian.api.API;

/**
 * Follows redirects as the Fetch standard does, with two limits of the lab's own: only to a host that the user named,
 * and with no credentials once the origin has changed.
 */
@API(status = INTERNAL)
public final class Redirects {
    private static final int MOST = 20;
    private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

    /** Any other header of a target file may be a credential. */
    private static final Set<String> HARMLESS = Set.of(
            "accept",
            "accept-encoding",
            "accept-language",
            "cache-control",
            "connection",
            "content-type",
            "origin",
            "user-agent");

    private Redirects() {}

    /** A request and where it goes, after so many redirects. */
    public record Hop(Endpoint to, FullHttpRequest request, int redirects) {}

    public static boolean isRedirect(HttpResponse response) {
        int status = response.status().code();
        return status / 100 == 3
                && STATUSES.contains(status)
                && response.headers().contains(HttpHeaderNames.LOCATION);
    }

    static boolean isHarmless(String header) {
        return HARMLESS.contains(header.toLowerCase(Locale.ROOT));
    }

    /** The next request, or an exception that says why there is none. */
    public static Hop follow(Requests requests, Hop from, HttpResponse redirect, boolean secretBody) {
        int status = redirect.status().code();
        if (from.redirects == MOST) {
            throw new LabException("the server redirected more than " + MOST + " times");
        }
        Endpoint to = destination(requests, from, redirect.headers().get(HttpHeaderNames.LOCATION));
        FullHttpRequest old = from.request;
        boolean dropsBody = status == 303 || (status <= 302 && old.method().equals(HttpMethod.POST));
        if (to.leftOrigin && secretBody && !dropsBody && old.content().isReadable()) {
            throw new LabException(
                    "the server redirected to " + requests.errors().quote(to.origin)
                            + ", another origin, and the request's body holds a secret; write that address as the route's url");
        }
        FullHttpRequest request = dropsBody
                ? requests.request(HttpMethod.GET, to, Unpooled.EMPTY_BUFFER)
                : requests.request(old.method(), to, old.content());
        for (Map.Entry<String, String> header : old.headers()) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (dropsBody && name.startsWith("content-")) {
                request.headers().remove(name);
            } else if (!name.equals("host")
                    && !name.equals("cookie")
                    && (to.headers.containsKey(name) || !from.to.headers.containsKey(name))) {
                request.headers().set(header.getKey(), header.getValue());
            }
        }
        return new Hop(to, request, from.redirects + 1);
    }

    private static Endpoint destination(Requests requests, Hop from, String location) {
        Endpoints endpoints = requests.endpoints();
        // Netty reads one character for each byte.
        String reference = new String(location.getBytes(ISO_8859_1), UTF_8);
        String here = (from.to.tls == null ? "http://" : "https://") + from.to.authority + from.request.uri();
        URI url = Addresses.follow(here, reference)
                .orElseThrow(() -> new LabException(
                        "the server redirected to something other than an http or https address with no user in it"));
        String host = Addresses.host(url);
        if (!host.equals(from.to.host) && !endpoints.isNamed(host)) {
            throw new LabException(
                    "the server redirected to " + requests.errors().quote(host)
                            + ", a host that the lab was not given; if it is yours, list it in a target file's redirect-hosts");
        }
        if (from.to.tls != null && url.getScheme().equals("http")) {
            throw new LabException("the server redirected from https to http, which browsers block");
        }
        boolean leftOrigin = from.to.leftOrigin || !Addresses.origin(url).equals(from.to.origin);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(from.to.headers);
        headers.keySet().removeIf(name -> leftOrigin && !isHarmless(name));
        return endpoints.endpoint(url, from.to.http2, headers, leftOrigin);
    }
}
