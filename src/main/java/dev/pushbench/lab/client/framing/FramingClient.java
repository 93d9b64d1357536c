package dev.pushbench.lab.client.framing;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.Variables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One client, as one of its framings sees it. */
@API(status = INTERNAL)
public final class FramingClient {

    private final ClientContext client;
    private final Protocol.Layer layer;
    private final Protocol.@Nullable FramedPublish publish;
    private final Acknowledgements acknowledgements;

    FramingClient(
            ClientContext client,
            Protocol.Layer layer,
            Protocol.@Nullable FramedPublish publish,
            Acknowledgements acknowledgements) {
        this.client = client;
        this.layer = layer;
        this.publish = publish;
        this.acknowledgements = acknowledgements;
    }

    /** What the framing read from its section under the socket. */
    public <S extends Record> S settings(Class<S> type) {
        return type.cast(requireNonNull(layer.settings()));
    }

    public boolean subscribes() {
        return layer.subscribes();
    }

    /** What it read under {@code publish} or {@code echo}; empty if the client sends no messages through it. */
    public <P extends Record> Optional<P> publishing(Class<P> type) {
        return Optional.ofNullable(publish).map(framed -> type.cast(framed.settings()));
    }

    /** A saved value may change between connections, so a codec renders its templates anew. */
    public Variables variables() {
        return client.variables();
    }

    /** Its variables for each further topic that the connection carries. */
    public List<Variables> moreTopics() {
        return client.variablesOfMoreTopics();
    }

    /** The same, beginning with its own. */
    public List<Variables> allTopics() {
        return Stream.concat(Stream.of(variables()), moreTopics().stream()).toList();
    }

    /** All that a codec repeats of the server's words must go through this, which hides secrets. */
    public ErrorText errors() {
        return client.errors();
    }

    public Acknowledgements acknowledgements() {
        return acknowledgements;
    }
}
