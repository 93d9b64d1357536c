package dev.pushbench.lab.client;

import io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's form of a route. Its URL and headers may hold secrets, so it has no text form. */
final class Endpoint {
    final InetSocketAddress address;
    final @Nullable SslContext tls;
    final boolean http2;
    final String host;
    final String authority;
    final String pathAndQuery;
    final Map<String, String> headers;

    Endpoint(URI url, InetSocketAddress address, @Nullable SslContext tls, boolean http2, Map<String, String> headers) {
        this.address = address;
        this.tls = tls;
        this.http2 = http2;
        this.host = url.getHost();
        this.authority = url.getRawAuthority();
        this.pathAndQuery = (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        this.headers = headers.isEmpty() ? Map.of() : headers;
    }
}
