package dev.pushbench.server.wire;

import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Gap;

/** Something the service tells a subscriber about its position. */
public record Notice(String name, Cursor cursor, String json) {
    public static Notice ready(Cursor cursor) {
        return new Notice("ready", cursor, "{\"notice\":\"ready\",\"cursor\":\"" + cursor + "\"}");
    }

    public static Notice of(Gap gap) {
        String reason = gap instanceof Gap.Expired expired ? "\"expired\",\"missed\":" + expired.missed() : "\"reset\"";
        return new Notice(
                "gap",
                gap.cursor(),
                "{\"notice\":\"gap\",\"reason\":" + reason + ",\"cursor\":\"" + gap.cursor() + "\"}");
    }
}
