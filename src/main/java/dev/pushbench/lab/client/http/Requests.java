package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import org.apiguardian.api.API;

/** Builds one client's requests, with its cookies. */
@API(status = INTERNAL)
public record Requests(Endpoints endpoints, Cookies cookies, ErrorText errors) {
    public FullHttpRequest request(HttpMethod method, Endpoint to, ByteBuf body) {
        FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, method, to.pathAndQuery, body);
        addHeaders(to, !method.equals(HttpMethod.GET), request.headers());
        return request;
    }

    /** A browser names its page's origin to any other origin, and to its own in all but a plain GET. */
    public void addHeaders(Endpoint to, boolean alwaysWithOrigin, HttpHeaders headers) {
        headers.set(HttpHeaderNames.HOST, to.authority);
        if (endpoints.browserHeaders && (alwaysWithOrigin || !to.origin.equals(endpoints.pageOrigin))) {
            headers.set(HttpHeaderNames.ORIGIN, endpoints.pageOrigin);
        }
        to.headers.forEach(headers::set);
        cookies.addTo(to, headers);
    }

    public void takeCookies(Endpoint from, HttpHeaders response) {
        cookies.take(from, response);
    }
}
