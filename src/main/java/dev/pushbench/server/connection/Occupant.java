package dev.pushbench.server.connection;

/** The stream or parked poll that holds a connection. On Netty it is called on the connection's event loop. */
public interface Occupant {
    /** Nothing was sent for a while. */
    void heartbeat();

    /** The service is stopping: write the last words. The connection is closed afterwards. */
    void farewell();

    /** The connection is closing, and nothing more may be written. */
    void ended();
}
