package dev.pushbench.lab.client;

import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Plays a session script on one WebSocket: its opening steps, its replies and its keep-alive. */
final class Script {
    private final Dialer dialer;
    private final Protocol.Socket socket;
    private final List<Step> steps;
    private final Variables variables;
    private final Channel channel;
    private int step;
    private String lastSent = "";
    private @Nullable String lastHeard;

    Script(Dialer dialer, Protocol.Socket socket, Variables variables, Channel channel) {
        this.dialer = dialer;
        this.socket = socket;
        this.steps = socket.opening();
        this.variables = variables;
        this.channel = channel;
    }

    void start() {
        Protocol.KeepAlive keepAlive = socket.keepAlive();
        if (keepAlive != null) {
            long every = keepAlive.every().toNanos();
            Future<?> beat = dialer.loop()
                    .scheduleWithFixedDelay(() -> send(keepAlive.text()), every, every, TimeUnit.NANOSECONDS);
            channel.closeFuture().addListener(closed -> beat.cancel(false));
        }
        sendWhatIsNext();
    }

    boolean isOpening() {
        return step < steps.size();
    }

    /** The text of the latest opening step. */
    String lastSent() {
        return lastSent;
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
            lastSent = send.text().render(variables);
            channel.writeAndFlush(new TextWebSocketFrame(lastSent));
        }
        return step > before;
    }

    private void send(Template text) {
        channel.writeAndFlush(new TextWebSocketFrame(text.render(variables)));
    }

    /** The step at which the opening stands, as the end of a sentence; empty once it is over. */
    String awaited() {
        return isOpening() && steps.get(step) instanceof Step.Expect expect
                ? " at opening step " + (step + 1) + ", which expects "
                        + dialer.quote(expect.pattern().pattern())
                        + (lastHeard == null ? "" : " and got " + dialer.quote(lastHeard))
                : "";
    }
}
