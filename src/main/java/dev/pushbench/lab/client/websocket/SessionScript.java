package dev.pushbench.lab.client.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Plays a session script on one WebSocket: its opening steps, its replies and its keep-alive. */
final class SessionScript {
    private final ErrorText errors;
    private final Protocol.Socket socket;
    private final List<Step> steps;
    private final Variables variables;
    private final FrameChannel channel;
    private int step;

    private @Nullable String lastHeard;

    SessionScript(ErrorText errors, Protocol.Socket socket, Variables variables, FrameChannel channel) {
        this.errors = errors;
        this.socket = socket;
        this.steps = socket.opening();
        this.variables = variables;
        this.channel = channel;
    }

    void start() {
        Protocol.KeepAlive keepAlive = socket.keepAlive();
        if (keepAlive != null) {
            channel.every(keepAlive.every(), () -> send(keepAlive.text()));
        }
        sendWhatIsNext();
    }

    boolean isOpening() {
        return step < steps.size();
    }

    /** Whether it must see the frames that hold messages too, as a server may put a ping among them. */
    boolean hearsAll() {
        return isOpening() || !socket.replies().isEmpty();
    }

    void hear(String text) {
        for (Protocol.Reply reply : socket.replies()) {
            if (reply.on().matcher(text).find()) {
                send(reply.text());
            }
        }
        // One frame may answer several steps.
        int from = 0;
        while (isOpening() && steps.get(step) instanceof Step.Expect expect) {
            Matcher answer = expect.pattern().matcher(text).region(from, text.length());
            if (!answer.find()) {
                lastHeard = from == 0 ? text : null;
                return;
            }
            from = answer.end();
            lastHeard = null;
            step++;
            if (sendWhatIsNext()) {
                return;
            }
        }
    }

    /** Returns whether there was anything. */
    private boolean sendWhatIsNext() {
        int before = step;
        for (; isOpening() && steps.get(step) instanceof Step.Send send; step++) {
            send(send.text());
        }
        return step > before;
    }

    private void send(Template text) {
        channel.send(Unpooled.copiedBuffer(text.render(variables), UTF_8));
    }

    /** The step at which the opening stands, as the end of a sentence; empty once it is over. */
    String awaited() {
        return isOpening() && steps.get(step) instanceof Step.Expect expect
                ? " at opening step " + (step + 1) + ", which expects "
                        + errors.quote(expect.pattern().pattern())
                        + (lastHeard == null ? "" : " and got " + errors.quote(lastHeard))
                : "";
    }
}
