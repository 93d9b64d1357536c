package dev.pushbench.lab.source;

import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON of OpenAI's chat completions. Its texts must need no escapes. */
final class ChatFormat {

    static final String MODELS =
            "{\"object\":\"list\",\"data\":[{\"id\":\"pushbench\",\"object\":\"model\",\"created\":0,\"owned_by\":\"pushbench\"}]}";

    private static final Pattern STREAM = Pattern.compile("\"stream\"\\s*:\\s*(true|false)");
    private static final Pattern USAGE = Pattern.compile("\"include_usage\"\\s*:\\s*true");

    private final String head;
    private final boolean streams;
    private final boolean countsUsage;

    /** For the reply to a request, which may ask for a stream in its body or by what it accepts. */
    ChatFormat(String request, String accepted) {
        Matcher stream = STREAM.matcher(request);
        this.streams = stream.find() ? stream.group(1).equals("true") : accepted.contains("text/event-stream");
        this.countsUsage = USAGE.matcher(request).find();
        this.head = "{\"id\":\"chatcmpl-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
                + "\",\"object\":\"chat.completion" + (streams ? ".chunk" : "")
                + "\",\"created\":" + Instant.now().getEpochSecond() + ",\"model\":\"pushbench\",\"choices\":[";
    }

    boolean streams() {
        return streams;
    }

    String opening() {
        return delta("\"role\":\"assistant\",\"content\":\"\"", "null");
    }

    String token(String text) {
        return delta("\"content\":\"" + text + "\"", "null");
    }

    String closing(int tokens) {
        return delta("", "\"stop\"") + (countsUsage ? "data: " + head + usage(tokens) + "\n\n" : "")
                + "data: [DONE]\n\n";
    }

    /** The reply to a request that asked for no stream. */
    String whole(CharSequence text, int tokens) {
        return head + "{\"index\":0,\"message\":{\"role\":\"assistant\",\"content\":\"" + text
                + "\"},\"finish_reason\":\"stop\"}" + usage(tokens);
    }

    private String delta(String fields, String finishReason) {
        return "data: " + head + "{\"index\":0,\"delta\":{" + fields + "},\"finish_reason\":" + finishReason
                + "}]}\n\n";
    }

    private static String usage(int tokens) {
        return "],\"usage\":{\"prompt_tokens\":1,\"completion_tokens\":" + tokens + ",\"total_tokens\":" + (tokens + 1)
                + "}}";
    }
}
