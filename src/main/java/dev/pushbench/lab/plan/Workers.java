package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/**
 * Where a plan's load comes from, if not from one process.
 *
 * @param addresses of workers that are already running, each as {@code HOST:PORT}; empty if the lab starts them
 */
@API(status = INTERNAL)
public record Workers(int count, List<String> addresses) {
    public static final int MOST = 200;

    private static final int MOST_FORKED = 64;
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]{1,253}|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

    record Spelled() implements Syntax {
        @Override
        public String read(String text) {
            Workers workers = parse(text);
            return workers.areForked() ? String.valueOf(workers.count) : String.join(",", workers.addresses);
        }
    }

    public static Optional<Workers> of(Settings settings) {
        return settings.find(Setting.WORKERS).map(Workers::parse);
    }

    /** How many processes make the load. */
    public static int countIn(Settings settings) {
        return of(settings).map(Workers::count).orElse(1);
    }

    private static Workers parse(String text) {
        if (text.matches("[-+\\d.\\s]+")) {
            return new Workers(
                    Integer.parseInt(new Syntax.Quantity(Unit.COUNT, "1", String.valueOf(MOST_FORKED)).read(text)),
                    List.of());
        }
        List<String> addresses = List.of(text.strip().toLowerCase(Locale.ROOT).split("[\\s,;]+"));
        addresses.forEach(Workers::address);
        if (Set.copyOf(addresses).size() < addresses.size() || addresses.size() > MOST) {
            throw new LabException("name each worker once, and at most " + MOST);
        }
        return new Workers(addresses.size(), addresses);
    }

    /** It is not looked up. */
    public static InetSocketAddress address(String text) {
        Matcher address = ADDRESS.matcher(text);
        if (!address.matches() || Integer.parseInt(address.group(2)) > 65_535) {
            throw new LabException(
                    Spelling.quote(text) + " is not a worker's address; write it as HOST:PORT, as in 10.0.0.5:7800");
        }
        return InetSocketAddress.createUnresolved(
                address.group(1).replaceAll("[\\[\\]]", ""), Integer.parseInt(address.group(2)));
    }

    /** Reads how long a worker may wait for its next controller. */
    public static Duration idleLimit(String text) {
        return Duration.ofMillis((long) Unit.TIME.parse(new Syntax.Quantity(Unit.TIME, "1s", "24h").read(text)));
    }

    public boolean areForked() {
        return addresses.isEmpty();
    }
}
