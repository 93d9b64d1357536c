package dev.pushbench.lab.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Events;
import dev.pushbench.lab.targetfile.Protocol;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Finds the events in a frame or reply. For one thread only. */
@API(status = INTERNAL)
public final class EventParser {
    private static final ObjectReader JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build()
            .readerFor(JsonNode.class);
    private static final int LONGEST_KEY = 200;
    private static final int QUOTED = 80;
    private static final int LARGEST_REMEMBERED = 1 << 16;

    private final Events events;
    private final boolean readsJson;
    private final boolean startsWithIndex;
    private byte[] lastFrame = new byte[0];
    private Parsed last = new Parsed(List.of(), null, null);

    /**
     * What a frame held.
     *
     * @param unreadable why something that looks like an event could not be read
     * @param passedOver the start of something that was no event
     */
    public record Parsed(
            List<Event> events,
            @Nullable String unreadable,
            @Nullable String passedOver) {}

    /** The JSON is null where no value is read from it. */
    private record Item(String text, @Nullable JsonNode json) {}

    public EventParser(Events events) {
        this.events = events;
        List<String> firstFields = Stream.of(events.sequence(), events.key(), events.time())
                .flatMap(source -> source instanceof Protocol.Source.Json json
                        ? Stream.of(json.path().get(0))
                        : Stream.empty())
                .toList();
        this.readsJson = events.each() != null || !firstFields.isEmpty();
        this.startsWithIndex = firstFields.stream().anyMatch(field -> field.matches("\\d+"));
    }

    /** The clients of a thread get the same frame one after another, so it is read only for the first. */
    public Parsed parse(byte[] bytes, int from, int to) {
        if (Arrays.equals(bytes, from, to, lastFrame, 0, lastFrame.length)) {
            return last;
        }
        Parsed parsed = parse(new String(bytes, from, to - from, UTF_8));
        if (to - from <= LARGEST_REMEMBERED) {
            lastFrame = Arrays.copyOfRange(bytes, from, to);
            last = parsed;
        }
        return parsed;
    }

    private Parsed parse(String frame) {
        List<Event> found = new ArrayList<>(1);
        String unreadable = null;
        for (Item item : items(frame)) {
            Pattern ignore = events.ignore();
            if (!item.text.isBlank()
                    && (ignore == null || !ignore.matcher(item.text).find())) {
                try {
                    read(item, found);
                } catch (LabException e) {
                    unreadable = e.getMessage();
                }
            }
        }
        return new Parsed(found, unreadable, found.isEmpty() && !frame.isBlank() ? start(frame) : null);
    }

    /** A frame may hold several JSON values, as lines of JSON do. Whatever follows the last whole one is no event. */
    private List<Item> items(String frame) {
        if (!readsJson) {
            return List.of(new Item(frame, null));
        }
        List<Item> items = new ArrayList<>(1);
        try (JsonParser parser = JSON.createParser(frame)) {
            while (parser.nextToken() != null) {
                JsonNode value = JSON.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                        .readTree(parser);
                List<String> each = events.each();
                JsonNode list = each == null ? value : at(value, each);
                boolean several = list.isArray() && (each != null || !startsWithIndex);
                for (JsonNode item : several ? list : List.of(list)) {
                    if (!item.isMissingNode() && !item.isNull()) {
                        items.add(item(item));
                    }
                }
            }
        } catch (JacksonException notJson) {
            return items;
        }
        return items;
    }

    /** Many servers carry the application's JSON as a string. */
    private static Item item(JsonNode node) {
        return new Item(node.isString() ? node.stringValue() : node.toString(), node);
    }

    /** A pattern may match several times in one item, and its matches then go with those of the other patterns. */
    private void read(Item item, List<Event> found) {
        List<String> keys = values(events.key(), item);
        List<String> times = values(events.time(), item);
        if (events.sequence() == null) {
            found.add(new Event("", hash(item.text), times.isEmpty() ? null : time(times.get(0))));
            return;
        }
        List<String> sequences = values(events.sequence(), item);
        for (int i = 0; i < sequences.size(); i++) {
            String key = keys.isEmpty() ? "" : keys.get(Math.min(i, keys.size() - 1));
            if (key.length() > LONGEST_KEY) {
                throw new LabException("the key '" + start(key) + "' has more than " + LONGEST_KEY + " characters");
            }
            Instant time = times.isEmpty() ? null : time(times.get(Math.min(i, times.size() - 1)));
            found.add(new Event(key, sequence(sequences.get(i)), time));
        }
    }

    private static List<String> values(Protocol.@Nullable Source source, Item item) {
        if (source instanceof Protocol.Source.Match match) {
            return match.pattern()
                    .matcher(item.text)
                    .results()
                    .map(result -> result.group(1))
                    .filter(Objects::nonNull)
                    .toList();
        }
        if (source instanceof Protocol.Source.Json json && item.json != null) {
            JsonNode value = at(item.json, json.path());
            return value.isValueNode() && !value.isNull() ? List.of(value.asString()) : List.of();
        }
        return List.of();
    }

    private static JsonNode at(JsonNode root, List<String> path) {
        JsonNode node = root;
        for (String field : path) {
            node = unquoted(node);
            node = node.isArray() && field.matches("\\d{1,9}") ? node.path(Integer.parseInt(field)) : node.path(field);
        }
        return node;
    }

    private static JsonNode unquoted(JsonNode node) {
        try {
            return node.isString() ? JSON.readTree(node.stringValue()) : node;
        } catch (JacksonException plainText) {
            return node;
        }
    }

    private static long sequence(String text) {
        try {
            return Long.parseLong(text.strip().replaceFirst("\\.0+$", ""));
        } catch (NumberFormatException e) {
            throw new LabException("the sequence '" + start(text) + "' is not a whole number", e);
        }
    }

    private static Instant time(String text) {
        String time = text.strip();
        try {
            if (time.matches("\\d{1,15}(\\.\\d{1,20})?([eE]\\+?\\d{1,2})?")) {
                long micros =
                        new BigDecimal(time).movePointRight(3).toBigInteger().longValueExact();
                return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
            }
            // RFC 3339 allows a space for the T, and ISO 8601 an offset with no colon.
            return OffsetDateTime.parse(time.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                    .toInstant();
        } catch (DateTimeException | ArithmeticException e) {
            throw new LabException(
                    "the time '" + start(text) + "' is neither epoch milliseconds nor ISO 8601 with a zone", e);
        }
    }

    private static long hash(String content) {
        UUID digest = UUID.nameUUIDFromBytes(content.getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    private static String start(String text) {
        return text.length() <= QUOTED ? text : text.substring(0, QUOTED) + "...";
    }
}
