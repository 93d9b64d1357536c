package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How to read the events of a streamed reply.
 *
 * @param tokens where an event may hold a token; if none is given, each event is one
 * @param done marks the last event; null if a reply is whole once its body has ended
 * @param error marks an event that reports an error; null for the marks of the common APIs
 */
@API(status = INTERNAL)
public record ReplySyntax(
        List<Protocol.Source> tokens,
        @Nullable Pattern done,
        @Nullable Pattern error) {}
