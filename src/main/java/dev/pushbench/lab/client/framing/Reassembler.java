package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import java.util.Arrays;
import org.apiguardian.api.API;

/** For a protocol that treats frames as one stream of bytes, so that a frame may hold part of a packet or several. */
@API(status = INTERNAL)
public final class Reassembler {

    private final MessageBuffer unfinished;
    private final Splitter splitter;

    public interface Splitter {
        /** Passes on each whole packet, and returns where the rest begins. */
        int split(byte[] bytes, int from, int to);
    }

    public Reassembler(InputBudget budget, Splitter splitter) {
        this.unfinished = new MessageBuffer(budget);
        this.splitter = splitter;
    }

    public void feed(byte[] bytes, int from, int to) {
        if (unfinished.length() == 0) {
            unfinished.append(bytes, splitter.split(bytes, from, to), to);
            return;
        }
        unfinished.append(bytes, from, to);
        int rest = splitter.split(unfinished.array(), 0, unfinished.length());
        if (rest > 0) {
            byte[] next = Arrays.copyOfRange(unfinished.array(), rest, unfinished.length());
            unfinished.clear();
            unfinished.append(next, 0, next.length);
        }
    }

    public void release() {
        unfinished.release();
    }
}
