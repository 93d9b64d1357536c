package dev.pushbench.server.webrtc;

import dev.pushbench.rtc.Peer;
import dev.pushbench.server.request.Refusal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A client's SDP, as far as the service reads it itself.
 *
 * @param largestMessage the most bytes that one message to this client may have
 */
public record Offer(String sdp, int largestMessage) {
    public static final int MOST_BYTES = 64 * 1024;

    private static final String SIZE = "a=max-message-size:";
    private static final int SMALLEST_SIZE = 1024;
    private static final int MOST_CANDIDATES = 32;

    /** RFC 8841 says so for an offer that names no size. */
    private static final int UNSTATED_SIZE = 64 * 1024;

    private static final Pattern NUMERIC_CANDIDATE =
            Pattern.compile("a=candidate:(\\S+ ){4}([0-9]+(\\.[0-9]+){3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]*) .*");

    /**
     * The service would send packets to every candidate, and look up any that is a name. It needs none to answer a client
     * that can reach it, so they are kept only for a service {@code behindNat}, and names never.
     */
    static Offer read(String text, boolean behindNat) {
        List<String> lines =
                text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
        List<String> media =
                lines.stream().filter(line -> line.startsWith("m=")).toList();
        if (media.size() != 1
                || !media.get(0).startsWith("m=application ")
                || media.get(0).startsWith("m=application 0 ")) {
            throw Refusal.badRequest("The body must be an SDP offer with a data channel and no audio or video;"
                    + " call createDataChannel before createOffer");
        }
        List<String> kept = lines.stream()
                .filter(line -> behindNat && NUMERIC_CANDIDATE.matcher(line).matches())
                .limit(MOST_CANDIDATES)
                .toList();
        String sdp = lines.stream()
                .filter(line -> !line.startsWith("a=candidate") || kept.contains(line))
                .collect(Collectors.joining("\r\n", "", "\r\n"));
        return new Offer(
                sdp,
                lines.stream()
                        .filter(line -> line.startsWith(SIZE))
                        .mapToInt(Offer::size)
                        .min()
                        .orElse(UNSTATED_SIZE));
    }

    private static int size(String line) {
        String digits = line.substring(SIZE.length());
        long size = digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : -1;
        if (size != 0 && size < SMALLEST_SIZE) {
            throw Refusal.badRequest(
                    "The offer's max-message-size must be at least " + SMALLEST_SIZE + ", or 0 for any size");
        }
        return size == 0 ? Peer.LARGEST_MESSAGE : (int) Math.min(size, Peer.LARGEST_MESSAGE);
    }
}
