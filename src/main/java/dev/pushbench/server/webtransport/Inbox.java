package dev.pushbench.server.webtransport;

import dev.pushbench.server.budget.Account;

/** Where the readers of a client's streams take what they find. Each refusal ends the session. */
interface Inbox {

    int maxBytes();

    /** Where unfinished messages are counted. */
    Account account();

    boolean hasEnded();

    /** Bytes have arrived, and the number of unfinished messages has changed by -1, 0 or 1. */
    void progressed(int moreUnfinished);

    /** A whole message within {@link #maxBytes()}, which may not be UTF-8. */
    void onMessage(byte[] message);

    void refuseTooLarge();

    void refuseMalformed(String cause);

    void refuseForNow(String cause);
}
