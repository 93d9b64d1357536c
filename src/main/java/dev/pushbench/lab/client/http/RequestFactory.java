package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.Envelope;
import dev.pushbench.lab.client.http.Redirects.Hop;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Makes one client's copies of a target file's request, each with the values of its moment. Confined to its loop. */
@API(status = INTERNAL)
public final class RequestFactory {
    private static final byte[] NO_MESSAGE = {};

    private final Requests requests;
    private final Variables variables;
    private final HttpMethod method;
    private final RouteEndpoint route;
    private final @Nullable Envelope body;
    private final String contentType;
    private final boolean takesMessage;
    private final boolean varies;

    public RequestFactory(Requests requests, Protocol.Request request, RouteEndpoint route, Variables variables) {
        Template template = request.body();
        this.requests = requests;
        this.variables = variables;
        this.method = HttpMethod.valueOf(request.method());
        this.route = route;
        this.body = template == null ? null : new Envelope(template, variables);
        this.contentType = request.contentType();
        this.takesMessage = template != null && template.uses("message");
        this.varies = route.varies() || (template != null && template.varies());
    }

    public RouteEndpoint route() {
        return route;
    }

    public Hop next() {
        return next(NO_MESSAGE);
    }

    /**
     * The request's content is unpooled. It throws a {@link LabException} if a saved value is missing or unfit.
     *
     * @param message what stands for {@code ${message}}, if the body has that
     */
    public Hop next(byte[] message) {
        Variables now = varies ? variables.frozen() : variables;
        Endpoint to = route.get(now);
        ByteBuf content = body == null ? Unpooled.EMPTY_BUFFER : body.around(takesMessage ? message : NO_MESSAGE, now);
        FullHttpRequest request;
        try {
            request = requests.request(method, to, content);
        } catch (IllegalArgumentException unfitHeader) {
            throw new LabException(ErrorText.UNFIT_HEADER);
        }
        if (body != null && !request.headers().contains(HttpHeaderNames.CONTENT_TYPE)) {
            request.headers().set(HttpHeaderNames.CONTENT_TYPE, contentType);
        }
        if (!method.equals(HttpMethod.GET)) {
            request.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
        }
        return new Hop(to, request, 0);
    }

    public boolean hasSecretBody() {
        return body != null && body.holdsAny(requests.errors().secrets);
    }
}
