package dev.pushbench.server.transport;

import dev.pushbench.server.config.Settings.Compression;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The permessage-deflate (RFC 7692) agreed with one client.
 *
 * @param keepsContext whether what the service sends may refer to its earlier messages
 * @param clientKeepsContext the same for the client, which chooses, since Netty's hangs up if it is told
 * @param namesWindow whether the offer named the service's window, which the answer must then repeat
 */
record DeflateParameters(boolean keepsContext, boolean clientKeepsContext, boolean namesWindow) {
    static final String HEADER = "Sec-WebSocket-Extensions";

    private static final String NAME = "permessage-deflate";
    private static final String NO_CONTEXT = "server_no_context_takeover";
    private static final String NO_CLIENT_CONTEXT = "client_no_context_takeover";
    private static final String WINDOW = "server_max_window_bits";

    /** The JDK compresses only with the largest window. */
    private static final Pattern ACCEPTABLE = Pattern.compile(
            "(server|client)_no_context_takeover|" + WINDOW + "=15|client_max_window_bits(=([89]|1[0-5]))?");

    /** Takes the first offer that the service can meet. */
    static Optional<DeflateParameters> negotiate(Compression allowed, List<String> headers) {
        if (allowed == Compression.OFF) {
            return Optional.empty();
        }
        String offers = String.join(",", headers).toLowerCase(Locale.ROOT).replaceAll("[\\s\"]", "");
        return Pattern.compile(",")
                .splitAsStream(offers)
                .flatMap(offer -> accept(allowed, List.of(offer.split(";", -1))).stream())
                .findFirst();
    }

    private static Optional<DeflateParameters> accept(Compression allowed, List<String> offer) {
        Set<String> names = new HashSet<>();
        for (String parameter : offer.subList(1, offer.size())) {
            if (!ACCEPTABLE.matcher(parameter).matches() || !names.add(parameter.replaceFirst("=.*", ""))) {
                return Optional.empty();
            }
        }
        return offer.get(0).equals(NAME)
                ? Optional.of(new DeflateParameters(
                        allowed == Compression.STREAM && !names.contains(NO_CONTEXT),
                        !names.contains(NO_CLIENT_CONTEXT),
                        names.contains(WINDOW)))
                : Optional.empty();
    }

    String answer() {
        return NAME
                + (keepsContext ? "" : "; " + NO_CONTEXT)
                + (clientKeepsContext ? "" : "; " + NO_CLIENT_CONTEXT)
                + (namesWindow ? "; " + WINDOW + "=15" : "");
    }
}
