package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.targetfile.Protocol.Step;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** STOMP 1.2, written as a session script. */
final class Stomp {
    static final String SUBPROTOCOL = "v12.stomp, v11.stomp";

    /** What stomp.js offers unless told otherwise. */
    static final Duration HEART_BEAT = Duration.ofSeconds(10);

    static final Pattern ERROR = Pattern.compile("^\\s*ERROR\\r?\\n");

    private Stomp() {}

    static List<Step> connect(Template host, Duration heartBeat, Map<String, Template> own) {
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
    static Step subscribe(Template destination) {
        Map<String, Template> headers = new LinkedHashMap<>();
        headers.put("id", Template.literal("0"));
        headers.put("destination", destination);
        return new Step.Send(frame("SUBSCRIBE", headers, Template.literal("")));
    }

    static Template send(Template destination, Map<String, Template> own, Bodies.Body body) {
        Map<String, Template> headers = new LinkedHashMap<>();
        headers.put("destination", destination);
        headers.put("content-type", Template.literal(body.contentType()));
        headers.putAll(own);
        return frame("SEND", headers, body.template());
    }

    private static Template frame(String command, Map<String, Template> headers, Template body) {
        Template frame = Template.literal(command + "\n");
        for (Map.Entry<String, Template> header : headers.entrySet()) {
            // The first frame is not escaped, as the version is not yet agreed.
            Template value = command.equals("CONNECT")
                    ? header.getValue()
                    : header.getValue().asStompHeader();
            frame = frame.plus(header.getKey() + ":").plus(value).plus("\n");
        }
        return frame.plus("\n").plus(body).plus("\0");
    }
}
