package dev.pushbench.lab.client.framing.centrifugo;

import dev.pushbench.lab.client.framing.TextRule;
import dev.pushbench.lab.targetfile.Template;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a target file says under {@code centrifugo}.
 *
 * @param hmacSecret with which the lab signs a token for {@code user}, in place of {@code token}
 * @param recover whether a subscriber that reconnects asks for what it missed
 */
record CentrifugoSettings(
        Template channel,
        @Nullable Template token,
        @Nullable Template hmacSecret,
        @Nullable Template user,
        @Nullable Template subscriptionToken,
        boolean recover) {

    static final TextRule NOT_EMPTY = text -> text.isEmpty() ? Optional.of("it cannot be empty") : Optional.empty();

    record Publish(Template channel) {}
}
