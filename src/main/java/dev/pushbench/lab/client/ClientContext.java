package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.client.http.HttpConnector;
import dev.pushbench.lab.client.http.RequestFactory;
import dev.pushbench.lab.client.http.Requests;
import dev.pushbench.lab.client.http.RouteEndpoint;
import dev.pushbench.lab.client.login.Login;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import io.netty.channel.EventLoop;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The parts from which a transport builds one connection. A constructor takes those that it needs, and nothing keeps the
 * whole.
 *
 * @param login the steps before each attempt to connect
 * @param moreTopics those that the connection subscribes to beside the one in its variables
 * @param transcript for a transport that does not go through the connector, which writes to it by itself
 */
@API(status = INTERNAL)
public record ClientContext(
        Protocol protocol,
        Login login,
        ClientOptions options,
        RecoveryListener recovery,
        Traffic traffic,
        HttpConnector connector,
        Requests requests,
        List<String> moreTopics,
        Site site,
        @Nullable Transcript transcript) {
    public EventLoop loop() {
        return connector.sockets().loop();
    }

    public ErrorText errors() {
        return requests.errors();
    }

    /** The client's own, with the topic. Some change, so a template is filled in when it is sent and not before. */
    public Variables variables() {
        return login;
    }

    /** Its variables for each further topic that the connection carries. */
    public List<Variables> variablesOfMoreTopics() {
        return moreTopics.stream()
                .map(topic -> variables().with(Variables.TOPIC, topic))
                .toList();
    }

    public RouteEndpoint route(Protocol.Route route) {
        return requests.endpoints().of(route, login);
    }

    public RequestFactory requests(Protocol.Request request) {
        return new RequestFactory(requests, request, route(request.route()), login);
    }
}
