package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import org.apiguardian.api.API;

/**
 * The parts from which a transport builds one connection. A constructor takes those that it needs, and nothing keeps the
 * whole.
 *
 * @param variables the client's own, with the topic
 */
@API(status = INTERNAL)
public record ClientContext(
        Protocol protocol,
        Variables variables,
        ClientOptions options,
        RecoveryListener recovery,
        Traffic traffic,
        HttpConnector connector,
        Requests requests) {
    public EventLoop loop() {
        return connector.sockets().loop();
    }

    public ErrorText errors() {
        return requests.errors();
    }

    public Endpoint endpoint(Protocol.Route route) {
        return requests.endpoints().of(route, variables);
    }
}
