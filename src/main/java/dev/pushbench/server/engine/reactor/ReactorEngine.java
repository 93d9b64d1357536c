package dev.pushbench.server.engine.reactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.Notice;
import io.netty.channel.Channel;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apiguardian.api.API;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.http.codec.ServerSentEventHttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Pushes every message into a sink with an unbounded buffer for each subscriber, and lets WebFlux write them one by
 * one. To be a fair baseline it has the same log for resuming, and the same JSON made once per message.
 */
public final class ReactorEngine implements Engine {
    private static final ResolvableType EVENT =
            ResolvableType.forClassWithGenerics(ServerSentEvent.class, String.class);

    private final ServerSentEventHttpMessageWriter eventWriter = new ServerSentEventHttpMessageWriter();
    private final Meters meters;
    private final Batches batches;

    public ReactorEngine(Meters meters) {
        this(meters, new Batches());
    }

    @API(status = INTERNAL)
    public ReactorEngine(Meters meters, Batches batches) {
        this.meters = meters;
        this.batches = batches;
    }

    @Override
    public Mono<Void> streamFrames(Subscription subscription, WebSocketSession session) {
        DeliveryCounter.install(subscription);
        return session.send(stream(subscription, notice -> notice.json().getBytes(UTF_8), Message::json)
                .map(json -> new WebSocketMessage(
                        WebSocketMessage.Type.TEXT, session.bufferFactory().wrap(json))));
    }

    @Override
    public Mono<Void> streamEvents(Subscription subscription, ServerHttpResponse response) {
        DeliveryCounter.install(subscription);
        Flux<ServerSentEvent<String>> events = stream(
                subscription,
                notice -> ServerSentEvent.builder(notice.json())
                        .id(notice.cursor().toString())
                        .event(notice.name())
                        .build(),
                message -> ServerSentEvent.builder(new String(message.json(), UTF_8))
                        .id(message.id())
                        .build());
        return eventWriter.write(events, EVENT, MediaType.TEXT_EVENT_STREAM, response, Map.of());
    }

    @Override
    public Mono<Batch> awaitReply(Subscription subscription, int limit) {
        Channel channel = subscription.link().channel();
        TopicLog log = subscription.topic().log();
        return follow(subscription, (history, live) -> history.isEmpty() ? live.map(message -> true) : Flux.just(true))
                .next()
                .publishOn(Schedulers.fromExecutor(channel.eventLoop()))
                .map(woken -> batches.reply(
                        log,
                        subscription.start(),
                        Batches.Shape.ofPoll(limit, subscription.link().copiesWrites()),
                        channel.alloc()));
    }

    private <T> Flux<T> stream(
            Subscription subscription, Function<Notice, T> ofNotice, Function<Message, T> ofMessage) {
        subscription.link().exemptFromBudget(); // Its unbounded queues are what this engine is there to show.
        return follow(subscription, (history, live) -> {
            meters.countGap(history.gap());
            return Flux.concat(
                    Mono.just(Notice.ready(history.from())).map(ofNotice),
                    Mono.justOrEmpty(history.gap()).map(Notice::of).map(ofNotice),
                    Flux.fromIterable(history.messages()).map(ofMessage),
                    live.doOnNext(message -> meters.sampleServiceTime(message.arrivalNanos()))
                            .map(ofMessage));
        });
    }

    private static <T> Flux<T> follow(Subscription subscription, BiFunction<Slice, Flux<Message>, Flux<T>> combine) {
        return Flux.defer(() -> {
            Sinks.Many<Message> sink = Sinks.many().unicast().onBackpressureBuffer();
            // Emitting cannot fail while there is a subscriber: the topic serialises calls, and the buffer has no end.
            Topic.Listener listener = sink::tryEmitNext;
            Slice history = subscription.topic().readAndListen(subscription.start(), listener);
            return combine.apply(history, sink.asFlux())
                    .doFinally(signal -> subscription.topic().removeListener(listener));
        });
    }
}
