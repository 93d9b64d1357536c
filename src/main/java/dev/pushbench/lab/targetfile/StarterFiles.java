package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.ScenarioRegistry;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TransportRegistry;
import java.net.URL;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Commented target files to start from, one for each protocol. */
@API(status = INTERNAL)
public final class StarterFiles {
    /** The transports, framings and scenarios that have a file of their name among the resources. */
    public static final List<String> PROTOCOLS = Stream.of(
                    TransportRegistry.names(), FramingRegistry.names(), ScenarioRegistry.names())
            .flatMap(List::stream)
            .distinct()
            .filter(name -> StarterFiles.class.getResource("starters/" + name + ".yaml") != null)
            .toList();

    private static final int LONGEST_URL = 2000;
    private static final Pattern URL = Pattern.compile(
            "(?i)((?:http|ws)s?://(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?)([/?][^#\\s\\p{Cc}]*)?");

    /** Stands for the path of the user's URL, and holds the protocol's usual one. */
    private static final Pattern PATH = Pattern.compile("<<path (.*?)>>");

    private StarterFiles() {}

    /** The name as it is listed, however it was typed. */
    public static String protocol(String name) {
        return PROTOCOLS.stream()
                .filter(known -> Spelling.fold(known).equals(Spelling.fold(name.replace(".", ""))))
                .findFirst()
                .orElseThrow(() -> new LabException(
                        "there is no protocol " + Spelling.quote(name) + "; " + Spelling.suggest(name, PROTOCOLS)));
    }

    /** Variables in the URL's path, such as {@code ${topic}}, stay variables. */
    public static String text(String protocol, String url) {
        Matcher parts = URL.matcher(url.strip());
        if (url.length() > LONGEST_URL
                || !parts.matches()
                || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > 65_535)) {
            // The message leaves out the address, which may hold a password.
            throw new LabException(
                    "write the URL as http://host:port/path, with https, ws or wss if you like, with no user and at most 2,000 characters");
        }
        String path = requireNonNullElse(parts.group(3), "");
        String routes = PATH.matcher(resource(protocol(protocol)))
                .replaceAll(usual -> Matcher.quoteReplacement(quoted(path.isEmpty() ? usual.group(1) : path)));
        return "# Try this file with `pushbench check`, which shows each step and names the one that fails.\n" + "url: "
                + quoted(parts.group(1)) + "\n\n" + routes + resource("common");
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static String resource(String name) {
        return TargetFile.resource("starters/" + name + ".yaml");
    }
}
