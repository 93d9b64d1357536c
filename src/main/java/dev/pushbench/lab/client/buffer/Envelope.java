package dev.pushbench.lab.client.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.apiguardian.api.API;

/** What one client sends before and after each message. */
@API(status = INTERNAL)
public final class Envelope {
    private final Template template;
    private final byte[] before;
    private final byte[] after;

    public Envelope(Template template, Variables variables) {
        this.template = template;
        before = template.beforeMessage(variables).getBytes(UTF_8);
        after = template.afterMessage(variables).getBytes(UTF_8);
    }

    public boolean holdsAny(Secrets secrets) {
        String text = new String(before, UTF_8) + " " + new String(after, UTF_8);
        return !secrets.hide(text).equals(text);
    }

    public ByteBuf around(byte[] payload) {
        // Filler needs no encoding anywhere, and JSON does.
        byte[] message = payload.length > 0 && payload[0] == '{'
                ? template.encodeMessage(new String(payload, UTF_8)).getBytes(UTF_8)
                : payload;
        return before.length + after.length == 0
                ? Unpooled.wrappedBuffer(message)
                : Unpooled.copiedBuffer(before, message, after);
    }
}
