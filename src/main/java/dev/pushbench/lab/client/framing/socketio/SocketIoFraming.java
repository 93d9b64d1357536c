package dev.pushbench.lab.client.framing.socketio;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.Framing;
import dev.pushbench.lab.client.framing.FramingClient;
import dev.pushbench.lab.client.framing.FramingContext;
import dev.pushbench.lab.client.framing.Polling;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.SessionSyntax;
import dev.pushbench.lab.targetfile.TargetSection;
import dev.pushbench.lab.targetfile.Template;
import dev.pushbench.lab.targetfile.Variables;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Events in one namespace, over a WebSocket or long polling. */
@API(status = INTERNAL)
public final class SocketIoFraming implements Framing, SessionSyntax {
    /**
     * @param auth a JSON object
     * @param subscribe the event that a subscriber emits, as a JSON list
     * @param acknowledged whether the server answers that event
     * @param event the name of the events that are messages; all are if it is null
     */
    record Namespace(
            Template name,
            @Nullable Template auth,
            @Nullable Template subscribe,
            boolean acknowledged,
            @Nullable Template event,
            boolean upgrade) {}

    /** The failure marks an acknowledgement that is a refusal. */
    record Emit(@Nullable Pattern failure) {}

    @Override
    public String name() {
        return "socket-io";
    }

    @Override
    public List<String> sessionKeys() {
        return List.of("namespace", "auth", "subscribe", "acknowledged", "event", "upgrade");
    }

    @Override
    public SessionSyntax.Session readSession(TargetSection section, Template host) {
        Template name = section.has("namespace") ? section.line("namespace") : Template.literal(Packet.MAIN_NAMESPACE);
        if (!name.render(variable -> "/").matches("/[^,]*")) {
            throw section.error("namespace", "it must start with / and hold no comma");
        }
        boolean acknowledged = section.flag("acknowledged", false);
        if (acknowledged && !section.has("subscribe")) {
            throw section.error("acknowledged", "this is about the event under 'subscribe', which is missing");
        }
        return SessionSyntax.Session.of(
                null,
                new Namespace(
                        name,
                        section.jsonObject("auth"),
                        section.has("subscribe") ? event(section, "subscribe", section.text("subscribe")) : null,
                        acknowledged,
                        section.has("event") ? section.line("event") : null,
                        section.flag("upgrade", false)));
    }

    @Override
    public List<String> publishKeys() {
        return List.of("emit", "acknowledged", "failure");
    }

    @Override
    public Publish readPublish(TargetSection section) {
        boolean acknowledged = section.flag("acknowledged", false);
        if (section.has("failure") && !acknowledged) {
            throw section.error("failure", "this is looked for in acknowledgements, so it needs 'acknowledged: true'");
        }
        return new Publish(
                event(section, "emit", section.message("emit")), new Emit(section.pattern("failure")), acknowledged);
    }

    private static Template event(TargetSection section, String key, Template list) {
        if (!TargetSection.sample(list).path(0).isString()) {
            throw section.error(key, "write a list of the event's name and its arguments, as in [join, '${topic}']");
        }
        return list;
    }

    @Override
    public boolean subscribesToSeveral(Protocol.Layer layer, Protocol.Socket socket) {
        return layer.settings() instanceof Namespace settings
                && Template.anyUses(Variables.TOPIC, settings.subscribe, settings.event)
                && !Template.anyUses(Variables.TOPIC, settings.name, settings.auth)
                && socket.openingStepsWith(Variables.TOPIC) == 0;
    }

    @Override
    public boolean echoes() {
        return true;
    }

    @Override
    public String path(String pathAndQuery) {
        return EngineIoPolling.path(pathAndQuery, "websocket");
    }

    @Override
    public Optional<Polling> newPolling() {
        return Optional.of(new EngineIoPolling());
    }

    @Override
    public Codecs forClient(FramingClient client) {
        Recovery recovery = new Recovery();
        return new Codecs() {
            @Override
            public FrameCodec newCodec(FramingContext context) {
                return new SocketIoCodec(client, context, recovery);
            }

            @Override
            public boolean upgrades() {
                return client.settings(Namespace.class).upgrade();
            }
        };
    }
}
