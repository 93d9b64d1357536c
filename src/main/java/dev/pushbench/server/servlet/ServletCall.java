package dev.pushbench.server.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.servlet.connector.ServletLink;
import dev.pushbench.server.wire.Batch;
import io.netty.buffer.ByteBufUtil;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;

/** A request on Tomcat, with the connection that it came on. */
record ServletCall(HttpServletRequest request, HttpServletResponse response, ServletLink link) implements Request {
    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        return request.getRequestURI().substring(request.getContextPath().length());
    }

    @Override
    public @Nullable String header(String name) {
        return request.getHeader(name);
    }

    /** The servlet API's own method would consume a body that calls itself a form. */
    @Override
    public @Nullable String parameter(String name) {
        for (String pair : requireNonNullElse(request.getQueryString(), "").split("&", -1)) {
            if (pair.startsWith(name) && (pair.length() == name.length() || pair.charAt(name.length()) == '=')) {
                try {
                    return URLDecoder.decode(pair.substring(Math.min(pair.length(), name.length() + 1)), UTF_8);
                } catch (IllegalArgumentException malformed) {
                    throw Refusal.badRequest(name + " has a % without two hexadecimal digits");
                }
            }
        }
        return null;
    }

    @Override
    public void setResponseHeader(String name, String value) {
        response.setHeader(name, value);
    }

    ServletServerHttpRequest springRequest() {
        return new ServletServerHttpRequest(request);
    }

    ServletServerHttpResponse springResponse() {
        return new ServletServerHttpResponse(response);
    }

    /** Spring's SockJS service would read a body of any size. */
    ServletServerHttpRequest springRequest(byte[] body) {
        return new ServletServerHttpRequest(request) {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(body);
            }
        };
    }

    byte[] readBody(MessageRules rules) throws IOException {
        return readBody(rules, rules.maxBytes());
    }

    byte[] readBody(MessageRules rules, int maxBytes) throws IOException {
        long length = request.getContentLengthLong();
        if (length <= maxBytes) {
            byte[] body = request.getInputStream().readNBytes(length < 0 ? maxBytes + 1 : (int) length);
            link.countBytesRead();
            if (body.length <= maxBytes) {
                return body;
            }
        }
        throw rules.refuseTooLarge();
    }

    void reply(String contentType, byte[] body) throws IOException {
        response.setContentType(contentType);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    void reply(Problem problem) throws IOException {
        response.setStatus(problem.status().value());
        problem.headers().toSingleValueMap().forEach(response::setHeader);
        reply(MediaType.APPLICATION_PROBLEM_JSON_VALUE, problem.json().getBytes(UTF_8));
    }

    /** Releases the batch. */
    static byte[] bytesOf(Batch batch) {
        try {
            return ByteBufUtil.getBytes(batch.bytes());
        } finally {
            batch.bytes().release();
        }
    }
}
