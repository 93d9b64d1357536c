package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.YamlFile;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code stream} of a target file. */
final class StreamReader {

    static final String KEY = "stream";

    private static final List<String> KEYS = Stream.concat(
                    TargetSection.REQUEST_KEYS.stream(),
                    Stream.of("token", "done", "error", "source-port", "source-address"))
            .toList();
    private static final int MOST_TOKEN_PLACES = 10;

    private final TemplateReader templates;
    private final YamlFile yaml;

    StreamReader(TemplateReader templates) {
        this.templates = templates;
        this.yaml = templates.yaml;
    }

    /** Null if the file has none. The deployment says whether a command is told of the lab's source. */
    @Nullable
    StreamRoute read(Section top, Deployment deployment) {
        boolean named = deployment.uses(Variables.SOURCE);
        if (!top.has(KEY)) {
            if (named) {
                throw top.error(
                        "${source} is the lab's source of tokens, and needs a 'stream' that asks the gateway for them");
            }
            return null;
        }
        Section section = new Section(yaml, top.get(KEY), KEYS);
        Protocol.Request request = new BodyReader(templates).request(section, TemplateReader.Place.MESSAGE);
        InetSocketAddress source = source(section, named);
        Template body = request.body();
        if (source != null && (body == null || body.messages() == 0)) {
            throw section.error("the lab's source knows a request by its prompt, so the body must hold ${message}");
        }
        return new StreamRoute(
                request, new ReplySyntax(tokens(section), section.pattern("done"), section.pattern("error")), source);
    }

    private List<Protocol.Source> tokens(Section section) {
        SourceReader sources = new SourceReader(templates);
        List<Protocol.Source> tokens = section.list(
                "token",
                node -> sources.read(
                        new Section(yaml, node, SourceReader.MESSAGE_KEYS), SourceReader.MESSAGE_KEYS, "token"));
        if (tokens.size() > MOST_TOKEN_PLACES) {
            throw yaml.error(section.get("token"), "token: name at most " + MOST_TOKEN_PLACES + " places");
        }
        return tokens;
    }

    private @Nullable InetSocketAddress source(Section section, boolean named) {
        if (!named && !section.has("source-port")) {
            if (section.has("source-address")) {
                throw yaml.error(
                        section.get("source-address"),
                        "'source-address' needs 'source-port' too, or ${source} in a command");
            }
            return null;
        }
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(
                requireNonNullElse(section.line("source-address"), "127.0.0.1"));
        if (address == null) {
            throw yaml.error(
                    section.get("source-address"),
                    "source-address: write an IP address of this machine, such as 10.0.0.5");
        }
        return new InetSocketAddress(
                address,
                section.find("source-port")
                        .map(node -> yaml.count(node, 1, 65_535))
                        .orElse(0));
    }
}
