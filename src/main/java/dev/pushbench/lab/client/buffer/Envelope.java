package dev.pushbench.lab.client.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What one client sends before and after each message. */
@API(status = INTERNAL)
public final class Envelope {
    private final Template template;
    private final Variables variables;

    /** Null if the template's values change, so that it is filled in for each message. */
    private final Template.@Nullable Halves fixed;

    public Envelope(Template template, Variables variables) {
        this.template = template;
        this.variables = variables;
        this.fixed = template.varies() ? null : template.around(variables);
    }

    public boolean holdsAny(Secrets secrets) {
        if (template.usesSaved()) {
            return true;
        }
        // Asking for ${seq} would use up a number.
        Template.Halves halves = template.around(name -> Variables.isFresh(name) ? "0" : variables.get(name));
        String text = new String(halves.before(), UTF_8) + " " + new String(halves.after(), UTF_8);
        return !secrets.hide(text).equals(text);
    }

    /** It throws a {@link LabException} if a saved value is missing. */
    public ByteBuf around(byte[] payload) {
        return around(payload, variables);
    }

    /** With the values of the request whose body this is. */
    public ByteBuf around(byte[] payload, Variables ofRequest) {
        Template.Halves halves = fixed != null
                ? fixed
                : template.around(ofRequest.with(Variables.LENGTH, String.valueOf(payload.length)));
        // Filler needs no encoding anywhere, and JSON or a user's own text does.
        byte[] message = !Payloads.isFiller(payload)
                ? template.encodeMessage(new String(payload, UTF_8)).getBytes(UTF_8)
                : payload;
        return halves.before().length + halves.after().length == 0
                ? Unpooled.wrappedBuffer(message)
                : Unpooled.copiedBuffer(halves.before(), message, halves.after());
    }
}
