package dev.pushbench.lab.client.framing.centrifugo;

import dev.pushbench.lab.LabException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** Reads one reply, and leaves the data of its publications where it is. */
final class ReplyParser {

    private static final String MALFORMED = "the server sent a frame that is not Centrifugo's JSON";
    private static final int LONGEST_PING_SECONDS = 86_400;
    private static final int MOST_RECOVERED = 1_000_000;

    private final JsonParser json;
    private final byte[] bytes;
    private final int from;

    private ReplyParser(JsonParser json, byte[] bytes, int from) {
        this.json = json;
        this.bytes = bytes;
        this.from = from;
    }

    static Reply parse(byte[] bytes, int from, int to) {
        // Jackson takes other beginnings for UTF-16 or a byte order mark, and then counts places differently.
        if (to - from < 2 || bytes[from] != '{' || bytes[from + 1] == 0) {
            throw new LabException(MALFORMED);
        }
        try (JsonParser json = JsonMapper.shared().createParser(bytes, from, to - from)) {
            json.nextToken();
            Reply reply = new ReplyParser(json, bytes, from).reply();
            if (json.nextToken() != null) {
                throw new LabException(MALFORMED);
            }
            return reply;
        } catch (JacksonException notJson) {
            throw new LabException(MALFORMED);
        }
    }

    private Reply reply() {
        String name = first();
        if (name == null) {
            return new Reply.Ping();
        }
        long id = 0;
        Reply.Problem error = null;
        Reply.Subscription subscription = null;
        Reply reply = null;
        for (; name != null; name = next()) {
            switch (name) {
                case "id" -> id = json.getLongValue();
                case "push" -> reply = push();
                case "connect" -> reply = connected();
                case "subscribe" -> subscription = subscription();
                case "error" -> error = problem();
                default -> json.skipChildren();
            }
        }
        if (error != null) {
            return new Reply.Failure(id, error);
        }
        if (subscription != null) {
            return new Reply.Subscribed(id, subscription);
        }
        return reply == null ? new Reply.Other(id) : reply;
    }

    private Reply push() {
        String channel = "";
        Reply.Publication publication = null;
        Reply.Problem unsubscribe = null;
        Reply other = new Reply.Other(0);
        for (String name = first(); name != null; name = next()) {
            switch (name) {
                case "channel" -> channel = text();
                case "pub" -> publication = publication();
                case "unsubscribe" -> unsubscribe = problem();
                case "disconnect" -> other = new Reply.Disconnected(problem());
                default -> json.skipChildren();
            }
        }
        if (publication != null) {
            return new Reply.Pushed(channel, publication);
        }
        return unsubscribe == null ? other : new Reply.Unsubscribed(channel, unsubscribe);
    }

    private Reply.Publication publication() {
        int dataFrom = from;
        int dataTo = from;
        long offset = 0;
        String epoch = "";
        String name = first();
        while (name != null) {
            boolean isData = name.equals("data");
            switch (name) {
                case "data" -> dataFrom = tokenStart();
                case "offset" -> offset = json.getLongValue();
                case "epoch" -> epoch = text();
                default -> {}
            }
            json.skipChildren();
            json.nextToken();
            if (isData) {
                dataTo = previousValueEnd();
            }
            name = enter();
        }
        return new Reply.Publication(dataFrom, dataTo, offset, epoch);
    }

    private int tokenStart() {
        return from + (int) json.currentTokenLocation().getByteOffset();
    }

    /** Found from the token after it, so that a long string need not be decoded. */
    private int previousValueEnd() {
        int end = tokenStart();
        while (bytes[end - 1] == ',' || Character.isWhitespace(bytes[end - 1] & 0xFF)) {
            end--;
        }
        return end;
    }

    private Reply connected() {
        int ping = 0;
        boolean pong = false;
        Map<String, Reply.Subscription> subscriptions = new HashMap<>();
        for (String name = first(); name != null; name = next()) {
            switch (name) {
                case "ping" -> ping = Math.max(0, Math.min(json.getIntValue(), LONGEST_PING_SECONDS));
                case "pong" -> pong = json.getBooleanValue();
                case "subs" -> {
                    for (String channel = first(); channel != null; channel = next()) {
                        subscriptions.put(channel, subscription());
                    }
                }
                default -> json.skipChildren();
            }
        }
        return new Reply.Connected(ping, pong, subscriptions);
    }

    private Reply.Subscription subscription() {
        boolean recoverable = false;
        boolean wasRecovering = false;
        boolean recovered = false;
        String epoch = "";
        long offset = 0;
        List<Reply.Publication> publications = new ArrayList<>();
        for (String name = first(); name != null; name = next()) {
            switch (name) {
                case "recoverable" -> recoverable = json.getBooleanValue();
                case "was_recovering" -> wasRecovering = json.getBooleanValue();
                case "recovered" -> recovered = json.getBooleanValue();
                case "epoch" -> epoch = text();
                case "offset" -> offset = json.getLongValue();
                case "publications" -> {
                    require(JsonToken.START_ARRAY);
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        if (publications.size() == MOST_RECOVERED) {
                            throw new LabException(
                                    "the server sent more than the limit of 1,000,000 publications at once");
                        }
                        publications.add(publication());
                    }
                }
                default -> json.skipChildren();
            }
        }
        return new Reply.Subscription(recoverable, wasRecovering, recovered, epoch, offset, publications);
    }

    private Reply.Problem problem() {
        long code = 0;
        String words = "";
        for (String name = first(); name != null; name = next()) {
            switch (name) {
                case "code" -> code = json.getLongValue();
                case "message", "reason" -> words = text();
                default -> json.skipChildren();
            }
        }
        return new Reply.Problem(code, words);
    }

    private String text() {
        require(JsonToken.VALUE_STRING);
        return json.getString();
    }

    /** Moves to the first value of an object and returns its name; null if there is none. */
    private @Nullable String first() {
        require(JsonToken.START_OBJECT);
        return next();
    }

    private @Nullable String next() {
        json.nextToken();
        return enter();
    }

    /** Moves from a name to its value. */
    private @Nullable String enter() {
        if (json.currentToken() != JsonToken.PROPERTY_NAME) {
            return null;
        }
        String name = json.currentName();
        json.nextToken();
        return name;
    }

    private void require(JsonToken token) {
        if (json.currentToken() != token) {
            throw new LabException(MALFORMED);
        }
    }
}
