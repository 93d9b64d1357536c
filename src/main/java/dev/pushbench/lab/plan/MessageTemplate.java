package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.nio.file.Path;
import org.apiguardian.api.API;

/** A user's own message, in the two parts around its stamp. */
@API(status = INTERNAL)
public record MessageTemplate(String before, String after) {
    /** What takes the placeholder's place is the lab's smallest message. */
    public static final int STAMP_BYTES = 16;

    private static final String PLACEHOLDER = "${stamp}";
    private static final int MOST_KILOBYTES = 1024;

    /** The line break that an editor puts at the end is no part of the message. */
    static MessageTemplate read(Path file) {
        String whole = TextFile.read(file, MOST_KILOBYTES);
        String text = whole.endsWith("\n") ? whole.substring(0, whole.length() - 1) : whole;
        int at = text.indexOf(PLACEHOLDER);
        if (at < 0) {
            throw new LabException(
                    file + ": a template needs " + PLACEHOLDER + " once, in a text that the server passes on");
        }
        int again = text.indexOf(PLACEHOLDER, at + 1);
        if (again >= 0) {
            throw new LabException(
                    file + ":" + text.substring(0, again + 1).lines().count() + ": " + PLACEHOLDER
                            + " stands a second time, so each message would count twice");
        }
        return new MessageTemplate(text.substring(0, at), text.substring(at + PLACEHOLDER.length()));
    }

    /** Of each message, in bytes. */
    int size() {
        return (before + after).getBytes(UTF_8).length + STAMP_BYTES;
    }
}
