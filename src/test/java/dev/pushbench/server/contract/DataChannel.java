package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.rtc.Binary;
import dev.pushbench.rtc.Ice;
import dev.pushbench.rtc.Isolation;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.Reliability;
import dev.pushbench.rtc.Stack;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A WebRTC client. It shares only the native library and its adapter with the server. */
final class DataChannel extends Subscriber implements Peer.Listener {
    private static final Stack STACK = new Stack();
    private static final EventExecutor THREAD = new DefaultEventExecutor(new DefaultThreadFactory("test-rtc", true));

    final CompletableFuture<Peer.Ending> ending = new CompletableFuture<>();
    final String offer;
    String location;
    int largestSeen;

    private final Peer peer;
    private final CompletableFuture<Boolean> open = new CompletableFuture<>();
    private final BlockingQueue<String> texts = new LinkedBlockingQueue<>();

    /** Has an offer, and has not sent it. */
    DataChannel(Reliability reliability) {
        Isolation.assume();
        peer = onThread(() -> new Peer(STACK, Ice.LOCAL, THREAD, this));
        offer = await(onThread(() -> peer.offer(reliability)));
    }

    DataChannel() {
        this(Reliability.RELIABLE);
    }

    static HttpResponse<String> post(Service service, String path, String offer) {
        return service.post(path, offer.getBytes(UTF_8), "Content-Type", "application/sdp");
    }

    DataChannel connect(Service service, String path) {
        return connect(post(service, path, offer), UnaryOperator.identity());
    }

    DataChannel connect(HttpResponse<String> response, UnaryOperator<String> editAnswer) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        location = response.headers().firstValue("Location").orElseThrow();
        String answer = editAnswer.apply(response.body());
        await(onThread(() -> peer.accept(answer)));
        await(open);
        return this;
    }

    void send(String text) {
        send(text.getBytes(UTF_8));
    }

    void send(byte[] text) {
        THREAD.execute(() -> peer.send(text));
    }

    void sendBinary(byte[] bytes) {
        THREAD.execute(() -> Binary.send(peer, bytes));
    }

    /** Joins a message that comes in parts. */
    @Override
    JsonNode next() throws IOException {
        JsonNode first = nextAsSent();
        if (!first.path("notice").asString("").equals("part")) {
            return first;
        }
        StringBuilder data = new StringBuilder();
        for (int index = 0; index < first.get("count").asInt(); index++) {
            JsonNode part = index == 0 ? first : nextAsSent();
            assertThat(part.get("id")).isEqualTo(first.get("id"));
            assertThat(part.get("index").asInt()).isEqualTo(index);
            data.append(part.get("data").asString());
        }
        return JsonMapper.shared()
                .createObjectNode()
                .put("id", first.get("id").asString())
                .put("data", data.toString());
    }

    private JsonNode nextAsSent() throws IOException {
        try {
            String text = texts.poll(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(text).as("the next message; ending: %s", ending).isNotNull();
            return Service.json(text);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    void expectClosed(int code, String reason) throws IOException {
        JsonNode notice = next();
        assertThat(notice.path("notice").asString("")).as("%s", notice).isEqualTo("closed");
        assertThat(notice.get("code").asInt()).isEqualTo(code);
        assertThat(notice.get("reason").asString()).contains(reason);
        assertThat(await(ending)).isEqualTo(Peer.Ending.CLOSED);
    }

    @Override
    public void opened() {
        open.complete(true);
    }

    @Override
    public void received(byte[] message, boolean binary, long arrivalNanos) {
        largestSeen = Math.max(largestSeen, message.length);
        texts.add(binary ? "a binary message" : new String(message, UTF_8));
    }

    @Override
    public void ended(Peer.Ending how) {
        open.completeExceptionally(new AssertionError(how.cause()));
        ending.complete(how);
    }

    @Override
    public void close() {
        await(CompletableFuture.runAsync(peer::close, THREAD));
    }

    private static <T> T onThread(Supplier<T> work) {
        return await(CompletableFuture.supplyAsync(work, THREAD));
    }

    private static <T> T await(CompletableFuture<T> result) {
        return result.copy()
                .orTimeout(Service.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
