package dev.pushbench.lab.plan;

import java.util.Map;

/** The shapes of traffic, each with the settings that only it reads and its own defaults. */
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
        return this == ECHO || this == CONNECTIONS;
    }

    /** Whether the service only introduces the clients, and carries none of their messages. */
    public boolean isPeerToPeer() {
        return this == MESH || this == GATEWAY;
    }

    Map<Setting, String> defaults() {
        return switch (this) {
            case BROADCAST -> Map.of(Setting.RATE, "200/s", Setting.SIZE, "140B", Setting.PING, "true");
            case CHAT -> Map.of(Setting.RATE, "1/3s", Setting.SIZE, "31B", Setting.PING, "true");
            case ROOMS -> Map.of(Setting.RATE, "1/s", Setting.SIZE, "140B");
            case IOT -> Map.of(Setting.RATE, "4/s", Setting.SIZE, "100B");
            case MESH, GATEWAY ->
                Map.of(Setting.RATE, "4/s", Setting.SIZE, "100B", Setting.TRANSPORTS, "webrtc", Setting.CLIENTS, "10");
            case ECHO -> Map.of(Setting.RATE, "1/s", Setting.SIZE, "2KB", Setting.TRANSPORTS, "ws");
            case CONNECTIONS -> Map.of(Setting.SIZE, "16B", Setting.TRANSPORTS, "ws");
        };
    }

    boolean reads(Setting setting) {
        return switch (setting) {
            case PAYLOAD -> this != GATEWAY;
            case ROOM_SIZE -> this == ROOMS;
            case GATEWAY -> this == GATEWAY;
            case ANSWERS -> this == IOT;
            case WAVE, WAVE_EVERY, WAVE_GROWTH, HOLD -> this == CONNECTIONS;
            case RATE, GROW_BY -> this != CONNECTIONS;
            case POLL_INTERVAL -> !usesEchoRoute() && !isPeerToPeer();
            default -> true;
        };
    }
}
