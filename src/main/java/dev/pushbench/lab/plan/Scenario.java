package dev.pushbench.lab.plan;

/**
 * The built-in shapes of traffic.
 *
 * @deprecated Scenarios are registered by name, so this list may lack some. Use {@link RunSpec#scenarioName}.
 */
@Deprecated
public enum Scenario {
    /** One backend publishes over a WebSocket, and every client gets each message. */
    BROADCAST,
    /** One room in which every client publishes and gets all messages, its own too. */
    CHAT,
    /** Many small chats. */
    ROOMS,
    /** Pairs of a publisher and a subscriber, each pair with its own topic. */
    IOT,
    /** Every client publishes to every other, over a WebRTC data channel to each. */
    MESH,
    /** Clients publish to receiving peers over WebRTC, directly or through a gateway. */
    GATEWAY,
    /** Every client sends to the echo route and gets its own messages back. */
    ECHO,
    /** Clients arrive during the load, have one message echoed, and stay or leave. */
    CONNECTIONS;

    public String label() {
        return Spelling.label(this);
    }

    public boolean usesEchoRoute() {
        return ScenarioRegistry.named(label()).carrier() == ScenarioTraits.Carrier.ECHO_ROUTE;
    }

    /** Whether the service only introduces the clients, and carries none of their messages. */
    public boolean isPeerToPeer() {
        return ScenarioRegistry.named(label()).carrier() == ScenarioTraits.Carrier.PEERS;
    }
}
