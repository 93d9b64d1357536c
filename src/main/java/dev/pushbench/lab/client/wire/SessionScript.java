package dev.pushbench.lab.client.wire;

import dev.pushbench.lab.client.framing.FrameChannel;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a session script on one wire: its opening steps, its replies and its keep-alive. */
final class SessionScript {
    private final ErrorText errors;
    private final Protocol.Socket socket;
    private final List<Step> steps;
    private final List<Variables> moreTopics;
    private final Login login;
    private final FrameChannel channel;
    private int step;

    private @Nullable String lastHeard;

    SessionScript(
            ErrorText errors, Protocol.Socket socket, Login login, List<Variables> moreTopics, FrameChannel channel) {
        this.errors = errors;
        this.socket = socket;
        this.steps = moreTopics.isEmpty()
                ? socket.opening()
                : Stream.concat(
                                socket.opening().stream(),
                                moreTopics.stream().flatMap(topic -> socket.stepsForEachTopic().stream()))
                        .toList();
        this.moreTopics = moreTopics;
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
            send(text, login);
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
                send(reply.text(), login);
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
                channel.fail("opening step " + stepInFile() + " got a frame with " + fault.get() + " ("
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
            int repeated = step - socket.opening().size();
            send(
                    send.text(),
                    repeated < 0
                            ? login
                            : moreTopics.get(
                                    repeated / socket.stepsForEachTopic().size()));
        }
        return step > before;
    }

    private void send(Template text, Variables variables) {
        ByteBuf frame = Unpooled.wrappedBuffer(text.bytes(variables));
        if (text.isBinary()) {
            channel.sendBinary(frame);
        } else {
            channel.send(frame);
        }
    }

    /** Counted from 1. */
    private int stepInFile() {
        int written = socket.opening().size();
        int each = socket.stepsForEachTopic().size();
        return 1 + (step < written ? step : written - each + (step - written) % each);
    }

    /** The step at which the opening stands, as the end of a sentence; empty once it is over. */
    String awaited() {
        return isOpening() && steps.get(step) instanceof Step.Expect expect
                ? " at opening step " + stepInFile() + ", which expects "
                        + errors.quote(expect.pattern().pattern())
                        + (lastHeard == null ? "" : " and got " + errors.quote(lastHeard))
                : "";
    }
}
