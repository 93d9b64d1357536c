package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.Addresses;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import java.net.URI;
import java.util.Map;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One client's form of a route. Its URL and headers may hold secrets, so it has no text form. */
@API(status = INTERNAL)
public final class Endpoint {
    final HostAddresses addresses;
    final @Nullable SslContext tls;
    final boolean http2;

    /** In lower case, and without the brackets of an IPv6 address. */
    final String host;

    final int port;
    public final String authority;
    public final String origin;
    public final String path;
    public final String pathAndQuery;
    final Map<String, String> headers;

    /** Whether a redirect has led here by way of another origin than the route's. */
    final boolean leftOrigin;

    Endpoint(
            URI url,
            HostAddresses addresses,
            @Nullable SslContext tls,
            boolean http2,
            Map<String, String> headers,
            boolean leftOrigin) {
        this.addresses = addresses;
        this.tls = tls;
        this.http2 = http2;
        this.host = Addresses.host(url);
        this.port = Addresses.port(url);
        this.authority = url.getRawAuthority();
        this.origin = Addresses.origin(url);
        this.path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
        this.pathAndQuery = url.getRawQuery() == null ? path : path + "?" + url.getRawQuery();
        this.headers = headers.isEmpty() ? Map.of() : headers;
        this.leftOrigin = leftOrigin;
    }

    public boolean isEncrypted() {
        return tls != null;
    }

    /** Browsers treat this machine as they do a server with TLS. */
    boolean isTrustworthy() {
        return tls != null
                || host.equals("localhost")
                || host.endsWith(".localhost")
                || host.equals("::1")
                || (host.startsWith("127.") && isAddress(host));
    }

    static boolean isAddress(String host) {
        return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }
}
