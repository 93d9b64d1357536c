package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.net.InetSocketAddress;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A request whose reply is streamed.
 *
 * @param source where the lab's own source listens; null if the replies come from a model of the server's
 */
@API(status = INTERNAL)
public record StreamRoute(
        Protocol.Request request,
        ReplySyntax reply,
        @Nullable InetSocketAddress source) {}
