package dev.pushbench.server.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.servlet.connector.ServletLink;
import io.netty.buffer.ByteBuf;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;

/** A request on Tomcat, with the connection that it came on. */
record ServletCall(HttpServletRequest request, HttpServletResponse response, ServletLink link) implements Request {
    /** The size of Tomcat's own buffers. */
    private static final int PART_BYTES = 8 * 1024;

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

    boolean hasBody() {
        return request.getContentLengthLong() > 0 || header("Transfer-Encoding") != null;
    }

    /** The body counts in the memory budget until the caller closes it. */
    Upload readBody(MessageRules rules, int maxBytes) throws IOException {
        long declared = request.getContentLengthLong();
        if (declared > maxBytes) {
            throw rules.refuseTooLarge();
        }
        int expected = declared < 0 ? maxBytes : (int) declared;
        Upload upload = new Upload(link.budget().inbound(), expected);
        try {
            InputStream body = request.getInputStream();
            byte[] part = new byte[Math.min(expected + 1, PART_BYTES)];
            for (int count = body.read(part); count >= 0; count = body.read(part)) {
                if (count > maxBytes - upload.length()) {
                    throw rules.refuseTooLarge();
                }
                upload.append(ByteBuffer.wrap(part, 0, count));
            }
            link.received(false);
            return upload;
        } catch (IOException | RuntimeException | Error failed) {
            upload.close();
            throw failed;
        } finally {
            link.countBytesRead();
        }
    }

    /** Copies a part at a time, since other clients may share the bytes. */
    void reply(String contentType, ByteBuf body) throws IOException {
        ByteBuffer rest = body.nioBuffer();
        response.setContentType(contentType);
        response.setContentLength(rest.remaining());
        byte[] part = new byte[Math.min(rest.remaining(), PART_BYTES)];
        while (rest.hasRemaining()) {
            int count = Math.min(rest.remaining(), part.length);
            rest.get(part, 0, count);
            response.getOutputStream().write(part, 0, count);
        }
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
}
