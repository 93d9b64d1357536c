package dev.pushbench.lab.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.Target;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** Words a client's troubles, with no secret in them. */
@API(status = INTERNAL)
public final class ErrorText {
    public static final String UNFIT_HEADER = "a header's value has a character that HTTP does not allow";

    private static final int LONGEST_QUOTE = 200;

    /** More than the longest saved value, since one that is cut is no longer recognised. */
    private static final int MOST_READ = 128 << 10;

    private static final Pattern PROBLEM_DETAIL = Pattern.compile("\"detail\"\\s*:\\s*\"((?:[^\"\\\\]++|\\\\.)++)\"");

    final Secrets secrets;

    private final boolean ownServer;

    public ErrorText(Target target) {
        this.secrets = target.secrets();
        this.ownServer = target.name().equals(TargetNames.OWN);
    }

    public String describe(Throwable failure) {
        return secrets.hide(LabException.describe(failure));
    }

    /** One line about an answer that was not the one hoped for. */
    public String refusal(HttpResponseStatus status, ByteBuf body) {
        String answered = "the server answered " + status.code();
        if (status.code() == 401 && ownServer) {
            return answered + " (the lab sends the token in PUSHBENCH_TOKEN)";
        }
        String text = body.toString(body.readerIndex(), Math.min(body.readableBytes(), MOST_READ), UTF_8);
        Matcher detail = PROBLEM_DETAIL.matcher(text);
        // An error page says no more than its status does.
        return text.isBlank() || text.stripLeading().startsWith("<")
                ? answered
                : answered + " (" + quote(detail.find() ? detail.group(1) : text) + ")";
    }

    /** The start of something that the server sent, on one line. */
    public String quote(String text) {
        String line = secrets.hide(text.substring(0, Math.min(text.length(), MOST_READ)))
                .replaceAll("[\\p{Cc}\\s]+", " ")
                .strip();
        return line.length() > LONGEST_QUOTE ? line.substring(0, LONGEST_QUOTE) + "..." : line;
    }
}
