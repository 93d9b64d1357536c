package dev.pushbench.server.servlet.delivery;

import dev.pushbench.server.topic.Slice;
import java.io.IOException;

/** Where a {@link Feeds.Feed} writes. It is never called by two threads at once. */
public interface Outlet {
    /** Blocks until the socket has taken the slice. The {@code opening} one is preceded by {@code ready}. */
    void write(Slice slice, boolean opening) throws IOException;

    /** How many copies of a message a write makes for this client alone. */
    default int copies() {
        return 0;
    }

    /** A write failed, and there will be no more. */
    void broke();
}
