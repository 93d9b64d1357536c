package dev.pushbench.lab.target;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import io.lettuce.core.RedisURI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a target file's {@code redis}. Its password is taken as it is written, and may hold any character. */
final class RedisAddress {
    /** The scheme is never given back, so that an unknown one cannot pass for a user's name. */
    private static final Pattern FORM =
            Pattern.compile("(?:(?<scheme>[\\w+.-]+)://)?+(?:(?:(?<user>[^:]*+):)?(?<password>.*)@)?"
                    + "(?:(?<name>[\\w.-]++)|\\[(?<ipv6>[\\p{XDigit}:.]++)])(?::(?<port>\\d{1,5}))?(?:/\\d*)?");

    private RedisAddress() {}

    static RedisURI parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw unreadable();
        }
        String scheme = requireNonNullElse(parts.group("scheme"), "redis").toLowerCase(Locale.ROOT);
        int port = parts.group("port") == null ? RedisURI.DEFAULT_REDIS_PORT : Integer.parseInt(parts.group("port"));
        if (!scheme.matches("rediss?") || port < 1 || port > 65_535) {
            throw unreadable();
        }
        RedisURI.Builder address = RedisURI.Builder.redis(
                        requireNonNullElse(parts.group("name"), parts.group("ipv6")), port)
                .withSsl(scheme.equals("rediss"));
        String user = requireNonNullElse(parts.group("user"), "");
        String password = parts.group("password");
        if (password != null) {
            address = user.isEmpty()
                    ? address.withPassword(password.toCharArray())
                    : address.withAuthentication(user, password);
        }
        return address.build();
    }

    private static LabException unreadable() {
        return new LabException(
                "redis: write it as host:port or redis://user:password@host:port, or with rediss:// for TLS");
    }
}
