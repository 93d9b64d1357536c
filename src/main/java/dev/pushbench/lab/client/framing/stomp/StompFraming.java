package dev.pushbench.lab.client.framing.stomp;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** STOMP 1.2, written as a session script. */
@API(status = INTERNAL)
public final class StompFraming implements Framing, SessionSyntax {
    private static final String SUBPROTOCOL = "v12.stomp, v11.stomp";

    /** What stomp.js offers unless told otherwise. */
    private static final Duration HEART_BEAT = Duration.ofSeconds(10);

    private static final Pattern ERROR = Pattern.compile("^\\s*ERROR\\r?\\n");

    private static final Pattern UNESCAPED = Pattern.compile("\\\\[\\\\cnr]?|:");

    private record Destination(Template name) {}

    @Override
    public String name() {
        return "stomp";
    }

    @Override
    public Codecs forClient(FramingClient client) {
        return context -> new StompCodec(context, () -> furtherSubscriptions(client));
    }

    private List<byte[]> furtherSubscriptions(FramingClient client) {
        List<byte[]> frames = new ArrayList<>();
        for (Variables topic : client.moreTopics()) {
            frames.add(subscribe(
                            frames.size() + 1,
                            client.settings(Destination.class).name())
                    .bytes(topic));
        }
        return frames;
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return layer.settings() instanceof Destination destination
                && destination.name().uses(Variables.TOPIC)
                && socket.openingStepsWith(Variables.TOPIC) == 1;
    }

    /** Spring serves STOMP over SockJS as a rule, and such an endpoint answers a plain upgrade with 400. */
    @Override
    public Optional<String> hint(int status, Protocol.Socket socket) {
        return status == 400
                        && socket.framings().stream().map(Protocol.Layer::name).allMatch(name()::equals)
                        && String.valueOf(socket.subprotocol()).contains(name())
                ? Optional.of("if the endpoint uses SockJS, write sockjs for ws")
                : Optional.empty();
    }

    @Override
    public List<String> sessionKeys() {
        return List.of("destination", "headers", "host", "heart-beat");
    }

    @Override
    public Session readSession(TargetSection section, Template host) {
        List<Step> connect = connect(
                section.has("host") ? section.line("host") : host,
                section.has("heart-beat") ? section.time("heart-beat", "0s", "1h") : HEART_BEAT,
                section.pairs("headers"));
        Template destination = section.line("destination");
        return new Session(
                SUBPROTOCOL,
                connect,
                List.of(new Step.Send(subscribe(0, destination))),
                ERROR,
                new Destination(destination));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("destination", "headers", "json", "body");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        return new Publish(send(section.line("destination"), section.pairs("headers"), section.body()), null, false);
    }

    @Override
    public boolean echoes() {
        return true;
    }

    @Override
    public String escape(String value) {
        return value.replace("\\", "\\\\").replace(":", "\\c");
    }

    /** An escape that the file has already written stays as it is. */
    private String escapeLiteral(String text) {
        return UNESCAPED
                .matcher(text)
                .replaceAll(found ->
                        Matcher.quoteReplacement(found.group().length() > 1 ? found.group() : escape(found.group())));
    }

    private List<Step> connect(Template host, Duration heartBeat, Map<String, Template> own) {
        Map<String, Template> headers = new LinkedHashMap<>();
        headers.put("accept-version", Template.literal("1.1,1.2"));
        headers.put("host", host);
        headers.put("heart-beat", Template.literal(heartBeat.toMillis() + "," + heartBeat.toMillis()));
        headers.putAll(own);
        return List.of(
                new Step.Send(frame("CONNECT", headers, Template.literal(""))),
                new Step.Expect(Pattern.compile("^\\s*CONNECTED")));
    }

    /** It asks for no receipt, which Spring's simple broker would never give; probes show when it has worked. */
    private Template subscribe(int id, Template destination) {
        Map<String, Template> headers = new LinkedHashMap<>();
        headers.put("id", Template.literal(String.valueOf(id)));
        headers.put("destination", destination);
        return frame("SUBSCRIBE", headers, Template.literal(""));
    }

    private Template send(Template destination, Map<String, Template> own, TargetSection.Body body) {
        Map<String, Template> headers = new LinkedHashMap<>();
        headers.put("destination", destination);
        headers.put("content-type", Template.literal(body.contentType()));
        headers.putAll(own);
        return frame("SEND", headers, body.template());
    }

    private Template frame(String command, Map<String, Template> headers, Template body) {
        Template frame = Template.literal(command + "\n");
        for (Map.Entry<String, Template> header : headers.entrySet()) {
            // The first frame is not escaped, as the version is not yet agreed.
            Template value = command.equals("CONNECT")
                    ? header.getValue()
                    : header.getValue().escaped(this::escapeLiteral, this::escape);
            frame = frame.plus(header.getKey() + ":").plus(value).plus("\n");
        }
        return frame.plus("\n").plus(body).plus("\0");
    }
}
