package dev.pushbench.lab.client.wire;

import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.Template;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Plays a session script on one wire: its opening steps, its replies and its keep-alive. */
final class SessionScript {
    private final ErrorText errors;
    private final Protocol.Socket socket;
    private final List<Step> steps;
    private final Login login;
    private final FrameChannel channel;
    private int step;

    private @Nullable String lastHeard;

    SessionScript(ErrorText errors, Protocol.Socket socket, Login login, FrameChannel channel) {
        this.errors = errors;
        this.socket = socket;
        this.steps = socket.opening();
        this.login = login;
        this.channel = channel;
    }

    void start() {
        Protocol.KeepAlive keepAlive = socket.keepAlive();
        if (keepAlive != null) {
            channel.every(keepAlive.every(), () -> keepAlive(keepAlive.text()));
        }
        sendWhatIsNext();
    }

    /** A value that the opening saves may not be there yet, or be that of an earlier connection. */
    private void keepAlive(Template text) {
        if (!isOpening() || !text.usesSaved()) {
            send(text);
        }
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
            Optional<String> fault = expect.save().isEmpty() ? Optional.empty() : login.save(expect.save(), text);
            if (fault.isPresent()) {
                channel.fail("opening step " + (step + 1) + " got a frame with " + fault.get() + " ("
                        + errors.quote(text) + ")");
                return;
            }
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
        ByteBuf frame = Unpooled.wrappedBuffer(text.bytes(login));
        if (text.isBinary()) {
            channel.sendBinary(frame);
        } else {
            channel.send(frame);
        }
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
