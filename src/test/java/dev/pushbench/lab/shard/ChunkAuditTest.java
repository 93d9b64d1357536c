package dev.pushbench.lab.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.workload.Pace;
import dev.pushbench.lab.workload.Topic;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

/** A chunk that is audited as a whole must leave the very figures that its messages leave one by one. */
class ChunkAuditTest {
    private static final long MS = 1_000_000;
    private static final int MESSAGES = 100;
    private static final int FIRST_PUBLISHER = 2;
    private static final Payloads OURS = new Payloads(1, 40, 0, 40);
    private static final Payloads OTHERS = new Payloads(2, 40, 0, 40);

    private final EmbeddedChannel channel = new EmbeddedChannel(new Traffic(), new ChannelInboundHandlerAdapter() {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            duringRead.run();
        }
    });
    private Runnable duringRead = () -> {};

    /** A topic with a publisher here and one in another shard, and a subscriber that joins late among three. */
    private final class Room implements EventListener {
        final RunState state = new RunState();
        final Statistics statistics = new Statistics(state, this, null);
        final GroupLog group = statistics.group(0, "ws");
        final List<PlannedSubscriber> subscribers;
        final List<Long> heard = new ArrayList<>();

        Room(Payloads payloads, long start) {
            LocalTopic topic = new LocalTopic(
                    new Topic(0, FIRST_PUBLISHER, List.of(new Pace(100, 0), new Pace(100, 0.5)), false, 0),
                    true,
                    "t",
                    Duration.ofSeconds(1),
                    Duration.ofMillis(200),
                    new Stamps(payloads, List.of()));
            UserContext user =
                    new UserContext(1, channel.eventLoop(), new Outages(RecoveryListener.IGNORED), state, statistics);
            topic.publishers[0] = new PlannedPublisher(topic, 0, user);
            topic.scheduleFrom(start);
            topic.lateSends[0].add(30, 60, start + 900 * MS, 600 * MS);
            statistics.stalls(user.loop()).beat(start + 700 * MS, start + 850 * MS, start + 60_000 * MS);
            state.loadStart.complete(start);
            subscribers = IntStream.range(0, 3)
                    .mapToObj(unused -> new PlannedSubscriber(topic, statistics.messages, null, user))
                    .toList();
            subscribers.forEach(group::add);
            subscribers.get(2).joinsLate();
            subscribers.get(2).joining(start + 400 * MS);
        }

        @Override
        public void published(long nanosSinceDue, String failure) {}

        @Override
        public void delivered(long nanosSinceDue) {
            heard.add(nanosSinceDue);
        }

        List<Object> figures() {
            Ranges all = Ranges.of(0, MESSAGES);
            Published published = new Published(Map.of(), Map.of());
            return List.of(
                    subscribers.stream()
                            .map(each -> List.of(each.ledger.audit(List.of(all, all)), each.awaitsProbe()))
                            .toList(),
                    statistics.received.sum(),
                    statistics.messages.latency.total(),
                    statistics.messages.leadInLatency.total(),
                    statistics.netLatency.local.total(),
                    statistics.netLatency.total(new Histogram(3)),
                    statistics.remote.total(),
                    group.audit(published, new Histogram(3)),
                    heard);
        }
    }

    private static ParsedChunk chunkOf(List<byte[]> messages) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        messages.forEach(bytes::writeBytes);
        ParsedChunk chunk = ParsedChunk.Cache.perThread().get().begin(bytes.toByteArray(), 0, bytes.size());
        int at = 0;
        for (byte[] message : messages) {
            chunk.addMessage(at, at + message.length);
            at += message.length;
        }
        return chunk;
    }

    private static void oneByOne(Subscriber subscriber, List<byte[]> messages) {
        messages.forEach(message -> subscriber.receive(message, 0, message.length));
    }

    private static byte[] oddMessage(Random random, int publisher, int sequence) {
        byte[] damaged = OURS.make(publisher, sequence);
        damaged[20] = '!';
        return List.of(
                        damaged,
                        OURS.make(publisher, random.nextInt(MESSAGES)),
                        OURS.make(publisher ^ 1, sequence),
                        OURS.make(0, sequence),
                        OURS.make(OURS.probe(), 0),
                        OTHERS.make(publisher, sequence))
                .get(random.nextInt(6));
    }

    @Property(seed = "8", tries = 80)
    void itLeavesTheSameCountsAndTimes(@ForAll long seed) {
        Random random = new Random(seed);
        long start = System.nanoTime() - 1000 * MS;
        Room whole = new Room(OURS, start);
        Room apart = new Room(OURS, start);
        int[] next = new int[2];
        while (Math.min(next[0], next[1]) <= MESSAGES) {
            int index = random.nextInt(2);
            int publisher = FIRST_PUBLISHER + index;
            List<byte[]> messages = new ArrayList<>();
            for (int count = random.nextInt(1, 9); count > 0; count--) {
                int sequence = next[index]++;
                messages.add(
                        random.nextInt(60) == 0
                                ? oddMessage(random, publisher, sequence)
                                : OURS.make(publisher, sequence));
            }
            ParsedChunk chunk = chunkOf(messages);
            whole.state.drained |= random.nextInt(150) == 0;
            apart.state.drained = whole.state.drained;
            for (int client : random.ints(0, 3).distinct().limit(3).toArray()) {
                Subscriber one = whole.subscribers.get(client);
                Subscriber other = apart.subscribers.get(client);
                duringRead = () -> {
                    if (!one.receiveAll(chunk)) {
                        oneByOne(one, messages);
                    }
                    oneByOne(other, messages);
                };
                int fate = random.nextInt(60);
                if (fate == 0) {
                    one.gap(messages.size());
                    other.gap(messages.size());
                }
                for (int copies = fate <= 1 ? 0 : fate == 2 ? 2 : 1; copies > 0; copies--) {
                    channel.writeInbound(Unpooled.EMPTY_BUFFER);
                }
            }
        }

        assertThat(whole.figures()).isEqualTo(apart.figures());
    }

    /** They would count in the heap from which the next run's bytes for a client are reckoned. */
    @Test
    void aChunkDoesNotKeepTheClientsOfARunThatIsOver() {
        ParsedChunk chunk = chunkOf(List.of(OURS.make(FIRST_PUBLISHER, 0)));
        PlannedSubscriber subscriber = new Room(OURS, 0).subscribers.get(0);
        subscriber.topic.subscribers.add(subscriber);
        assertThat(subscriber.receiveAll(chunk)).isTrue();
        WeakReference<Subscriber> gone = new WeakReference<>(subscriber);
        subscriber = null;

        await().until(() -> {
            System.gc();
            return gone.get() == null;
        });
        assertThat(chunk.findings).isNotNull();
    }

    @Test
    void whatOneRunFoundInAChunkIsNotAnothers() {
        ParsedChunk chunk = chunkOf(List.of(OURS.make(FIRST_PUBLISHER, 0), OURS.make(FIRST_PUBLISHER, 1)));
        Room ours = new Room(OURS, System.nanoTime());

        assertThat(ours.subscribers.get(0).receiveAll(chunk)).isTrue();
        assertThat(new Room(OTHERS, 0).subscribers.get(0).receiveAll(chunk)).isFalse();
        assertThat(ours.statistics.received.sum()).isEqualTo(2);
    }
}
