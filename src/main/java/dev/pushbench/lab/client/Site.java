package dev.pushbench.lab.client;

import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A server as its clients see it.
 *
 * @param headers sent with every request
 */
public record Site(URI url, InetSocketAddress address, Map<String, String> headers) {
    /** Brings a poll's request to about the 280 bytes that a browser's takes. */
    private static final Map<String, String> BROWSER = Map.of(
            "User-Agent", "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0",
            "Accept", "*/*",
            "Accept-Language", "en-US,en;q=0.5",
            "Accept-Encoding", "identity",
            "Connection", "keep-alive",
            "Cache-Control", "no-cache");

    public static Site of(URI url, @Nullable String token, boolean browserHeaders) {
        Map<String, String> headers = new TreeMap<>(browserHeaders ? BROWSER : Map.of());
        if (token != null) {
            headers.put("Authorization", "Bearer " + token);
        }
        return new Site(url, new InetSocketAddress(url.getHost(), url.getPort() < 0 ? 80 : url.getPort()), headers);
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
