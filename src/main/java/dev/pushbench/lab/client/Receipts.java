package dev.pushbench.lab.client;

/** What a sender learns about the messages given to it. */
public interface Receipts {
    void acknowledged(int ticket);

    void refused(int ticket, String cause);

    /** The request went unanswered, so the server may or may not have the message. */
    void unanswered(int ticket, String cause);

    /** The request went out once more, so a second copy of the message is the client's doing. */
    default void resent(int ticket) {}

    /** The message left on a connection that gives no acknowledgements. */
    void carried(int ticket);

    /** That connection ended unasked. The sender is ready again only if it reconnects. */
    void senderBroke(String cause);

    void senderReady();
}
