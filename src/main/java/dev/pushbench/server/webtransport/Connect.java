package dev.pushbench.server.webtransport;

import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http3.DefaultHttp3Headers;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3Headers;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** The request that asks for a session, and the headers of its answer. */
final class Connect implements Request {

    private static final Pattern PORT = Pattern.compile(":[0-9]+$");

    private final Http3Headers headers;
    private final QueryStringDecoder target;
    private final int httpPort;
    private final Http3Headers response = new DefaultHttp3Headers();

    Connect(Http3Headers headers, int httpPort) {
        this.headers = headers;
        this.target =
                QueryStringDecoder.builder().semicolonIsNormalChar(true).build(Objects.toString(headers.path(), ""));
        this.httpPort = httpPort;
    }

    boolean asksForWebTransport() {
        return method().equals("CONNECT") && "webtransport".equals(header(":protocol"));
    }

    Http3HeadersFrame answer(HttpStatus status) {
        return new DefaultHttp3HeadersFrame(response.status(Integer.toString(status.value())));
    }

    @Override
    public String method() {
        return String.valueOf(headers.method());
    }

    @Override
    public String path() {
        return target.rawPath();
    }

    @Override
    public @Nullable String header(String name) {
        return name.equalsIgnoreCase(HttpHeaders.HOST)
                ? host()
                : Objects.toString(headers.get(name.toLowerCase(Locale.ROOT)), null);
    }

    /**
     * Where this client would find the service's own pages, which is what its origin is compared with. They are on the
     * HTTP port, and a page on {@code localhost} is told to connect to the loopback address.
     */
    private String host() {
        String authority = Objects.toString(headers.authority(), "");
        String origin = Objects.toString(headers.get("origin"), "");
        if (origin.endsWith("://" + authority)) {
            return authority;
        }
        String host = PORT.matcher(authority).replaceFirst("");
        boolean loopback = host.equals("127.0.0.1") || host.equals("[::1]");
        return (loopback && origin.contains("://localhost") ? "localhost" : host) + ":" + httpPort;
    }

    @Override
    public @Nullable String parameter(String name) {
        try {
            List<String> values = target.parameters().get(name);
            return values == null ? null : values.get(0);
        } catch (IllegalArgumentException brokenEscape) {
            throw Refusal.badRequest("The query has a percent sign that begins no escape");
        }
    }

    @Override
    public void setResponseHeader(String name, String value) {
        response.set(name.toLowerCase(Locale.ROOT), value);
    }
}
