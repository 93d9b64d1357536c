package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.feed.Event;
import dev.pushbench.lab.feed.EventParser;
import dev.pushbench.lab.targetfile.Events;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One client's attempt to read one of the server's own events. */
final class FeedProbe extends Probe implements Inbox {
    private final Events events;
    private final EventParser parser;
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private volatile String reading = "";

    FeedProbe(EventLoop loop, Duration patience, Events events) {
        super(loop, patience, "is the feed silent, or does subscribing take a step that the file lacks?");
        this.events = events;
        this.parser = new EventParser(events);
    }

    /** Returns what was read from the event. */
    String awaitEvent() {
        if (!await(arrived, patience)) {
            throw new LabException("receive: no event came within " + patience.toSeconds() + " s; " + hint);
        }
        return reading;
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        EventParser.Parsed parsed = parser.parse(bytes, from, to);
        if (parsed.unreadable() != null) {
            fail("receive", parsed.unreadable());
        } else if (!parsed.events().isEmpty()) {
            read(parsed.events().get(0));
        } else if (parsed.passedOver() != null) {
            hint = "'events' does not fit what came, such as '" + parsed.passedOver() + "'";
        }
        return parsed.events().size();
    }

    private void read(Event event) {
        if (arrived.isDone()) {
            return;
        }
        if (events.key() != null && event.key().isEmpty()) {
            fail("receive", "the event has nothing where 'key' points");
        } else if (events.time() != null && event.time() == null) {
            fail("receive", "the event has nothing where 'time' points");
        }
        reading = (events.sequence() == null ? "an event, known only by its content" : "sequence " + event.number())
                + (event.key().isEmpty() ? "" : " of key '" + event.key() + "'")
                + (event.time() == null ? "" : ", sent at " + event.time());
        arrived.complete(null);
    }
}
