package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.targetfile.OutletSyntax;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the sections of one of the three transports in a target file. */
final class SessionReader implements OutletSyntax {
    /** What is left of the 1,200 bytes that every QUIC path carries, after headers and a short envelope. */
    private static final int USUAL_LARGEST_MESSAGE = 1100;

    private static final int MOST_DATAGRAM_BYTES = 1400;
    private static final String SPLIT = "split";
    private static final String SEND_ON = "send-on";
    private static final String OPENS_STREAM = "opens-stream";
    private static final String HASH = "certificate-hash";
    private static final String DISCOVERY = "discovery";
    private static final String LARGEST = "largest-message";
    private static final List<String> SESSION =
            List.of("url", "headers", "open", "replies", "keep-alive", "error", SPLIT, SEND_ON, OPENS_STREAM);

    private final Way way;

    SessionReader(Way way) {
        this.way = way;
    }

    List<String> routeKeys() {
        return way == Way.DATAGRAMS
                ? sessionAnd("cursor", "several-topics", HASH, DISCOVERY, LARGEST)
                : sessionAnd("cursor", "several-topics", HASH, DISCOVERY);
    }

    @Override
    public List<String> outletKeys() {
        return sessionAnd("send", "success", "failure", "separate");
    }

    private static List<String> sessionAnd(String... more) {
        return Stream.concat(SESSION.stream(), Stream.of(more)).toList();
    }

    SessionRoute readRoute(TargetSection section) {
        section.oneOf(HASH, DISCOVERY);
        Split split = choice(section, SPLIT, way == Way.STREAMS ? Split.NONE : Split.LINES);
        if (split == Split.NONE && way == Way.STREAM) {
            throw section.error(SPLIT, "one stream carries many messages, so use lines or length");
        }
        return new SessionRoute(
                section.socket(List.of()),
                layout(section, split, Way.STREAM, false),
                section.has(HASH) ? hash(section) : null,
                section.has(DISCOVERY) ? new Protocol.Route(section.line(DISCOVERY), Map.of()) : null,
                section.count(LARGEST, 16, MOST_DATAGRAM_BYTES, USUAL_LARGEST_MESSAGE));
    }

    /** An echo comes back as it was sent, so it goes the transport's own way. */
    @Override
    public Protocol.OwnOutlet readOutlet(
            TargetSection section, Protocol.SocketOutlet session, Record route, boolean echo) {
        Layout subscriber = ((SessionRoute) route).layout();
        Layout layout = layout(
                section,
                choice(section, SPLIT, subscriber.reads()),
                echo ? way : subscriber.sendOn(),
                subscriber.opensStream());
        if (session.success() != null && layout.sendOn() != Way.STREAM) {
            throw section.error(
                    "success", "answers are matched to messages by their order, so it needs send-on: stream");
        }
        return new Protocol.OwnOutlet(session, layout.sendOn().promise, layout);
    }

    private static Layout layout(TargetSection section, Split split, Way usual, boolean opensStream) {
        Way sendOn = choice(section, SEND_ON, split == Split.NONE && usual == Way.STREAM ? Way.STREAMS : usual);
        if (split == Split.NONE && sendOn == Way.STREAM) {
            throw section.error(SEND_ON, "one stream carries many messages, so it needs split: lines or split: length");
        }
        return new Layout(split, split, sendOn, section.flag(OPENS_STREAM, opensStream));
    }

    private static <E extends Enum<E>> E choice(TargetSection section, String key, E usual) {
        if (!section.has(key)) {
            return usual;
        }
        List<E> values = List.of(usual.getDeclaringClass().getEnumConstants());
        List<String> labels = values.stream()
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList();
        return values.get(labels.indexOf(section.choice(key, labels)));
    }

    /** As openssl prints it, or bare. */
    private static String hash(TargetSection section) {
        String hash =
                section.line(HASH).render(variable -> "?").replace(":", "").toLowerCase(Locale.ROOT);
        if (!Listing.isHash(hash)) {
            throw section.error(HASH, "write the SHA-256 of the certificate as 64 hexadecimal digits");
        }
        return hash;
    }
}
