package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.ReplyClient;
import dev.pushbench.lab.client.ReplyListener;
import dev.pushbench.lab.client.ReplyListener.Outcome;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.source.TokenScript;
import dev.pushbench.lab.source.TokenTrace;
import io.netty.channel.EventLoop;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Sends a publisher's messages as prompts, and times and audits the reply to each. With the lab's source, each token is
 * a delivery; without it, each whole reply is. For the user's event loop.
 */
final class Prompter implements Sender, Receiver {

    private final ReplyClient client;
    private final PlannedPublisher publisher;
    private final UserContext user;
    private final Statistics statistics;
    private final StreamLog log;
    private final LatencyLog.Writer firstToken;
    private final LatencyLog.Writer tokenGap;
    private final LatencyLog.Writer latency;
    private final LatencyLog.Writer netLatency;
    private final NetLatency net;
    private final Set<Reply> open = new LinkedHashSet<>();
    private Delivery delivery = Delivery.NONE;

    Prompter(ReplyClient client, PlannedPublisher publisher, UserContext user, StreamLog log) {
        EventLoop loop = user.loop();
        this.client = client;
        this.publisher = publisher;
        this.user = user;
        this.statistics = user.statistics();
        this.log = log;
        this.firstToken = log.firstToken.writer(loop);
        this.tokenGap = log.tokenGap.writer(loop);
        this.latency = statistics.messages.latency.writer(loop);
        this.netLatency = statistics.netLatency.local.writer(loop);
        this.net = new NetLatency(statistics.stalls(loop));
    }

    @Override
    public CompletableFuture<Void> open() {
        return client.open();
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public void send(byte[] prompt, int sequence) {
        Reply reply = log.script == null ? new ServersReply(sequence) : new SourcedReply(sequence, log.script);
        open.add(reply);
        client.request(prompt, reply);
    }

    @Override
    public void flush() {
        // Each request is flushed as it is sent.
    }

    @Override
    public void close() {
        client.close();
    }

    /** Fails the replies that are still open, and counts them. Only once the shard is sealed. */
    long giveUp() {
        List<Reply> unended = List.copyOf(open);
        unended.forEach(reply -> reply.conclude(
                Outcome.FAILED,
                true,
                () -> reply.began
                        ? "the reply had not ended when the drain did; raise drain if replies take that long"
                        : "no answer had come when the drain ended"));
        return unended.size();
    }

    @Override
    public Delivery delivery() {
        return delivery;
    }

    private void time(long dueNanos, long takenUpNanos, long arrivalNanos) {
        latency.record(arrivalNanos - dueNanos);
        netLatency.record(net.of(dueNanos, takenUpNanos, arrivalNanos));
        statistics.listener.delivered(arrivalNanos - dueNanos);
    }

    private String promptStamp(int publisherId, int sequence) {
        return publisher.topic.stamps.payloads().stampOf(publisherId, sequence);
    }

    private abstract class Reply implements ReplyListener {

        final int sequence;
        final long dueNanos;
        boolean began;
        int tokens;
        private long lastNanos;

        Reply(int sequence) {
            this.sequence = sequence;
            this.dueNanos = publisher.schedule.dueAt(sequence);
        }

        abstract void take(String text, long arrivalNanos);

        /** Only for a reply that began. It is unended if the lab stopped waiting for it. */
        abstract Delivery audit(boolean finished, boolean unended);

        /** Why a reply that looks finished is not what was asked for. */
        Optional<String> flaw() {
            return Optional.empty();
        }

        @Override
        public void began() {
            if (!user.state().drained) {
                began = true;
                publisher.acknowledged(sequence);
            }
        }

        @Override
        public void token(String text, long arrivalNanos) {
            if (!user.state().drained) {
                take(text, arrivalNanos);
            }
        }

        void count(long arrivalNanos) {
            if (tokens++ == 0) {
                firstToken.record(arrivalNanos - dueNanos);
            } else {
                tokenGap.record(arrivalNanos - lastNanos);
            }
            lastNanos = arrivalNanos;
        }

        @Override
        public void ended(Outcome outcome, Supplier<String> detail) {
            if (user.state().drained) {
                return;
            }
            Optional<String> flaw = outcome == Outcome.FINISHED ? flaw() : Optional.empty();
            if (flaw.isPresent()) {
                conclude(Outcome.FAILED, false, flaw::get);
            } else {
                conclude(outcome, false, detail);
            }
        }

        void conclude(Outcome outcome, boolean unended, Supplier<String> detail) {
            open.remove(this);
            Delivery audited = audit(outcome == Outcome.FINISHED, unended);
            delivery = delivery.plus(audited);
            statistics.runningFaults.add(audited);
            log.tokens.add(tokens);
            if (outcome == Outcome.FINISHED) {
                if (tokens == 0 && log.remark == null && !detail.get().isEmpty()) {
                    log.remark = detail.get();
                }
                log.finished.increment();
                return;
            }
            String cause = detail.get();
            if (outcome == Outcome.REFUSED) {
                publisher.refused(sequence, cause);
            } else if (!began) {
                publisher.unanswered(sequence, cause);
            }
            if (tokens == 0) {
                log.withoutFirstToken.increment();
            }
            if (outcome == Outcome.TRUNCATED) {
                log.truncated.add(
                        String.format(Locale.ROOT, "after %,d token%s, %s", tokens, tokens == 1 ? "" : "s", cause));
            } else {
                log.failed.add(cause);
            }
        }
    }

    /** Of a model behind the server, whose tokens can be counted and no more. */
    private final class ServersReply extends Reply implements FaultLog.Series {

        ServersReply(int sequence) {
            super(sequence);
        }

        @Override
        void take(String text, long arrivalNanos) {
            if (tokens == 0) {
                time(dueNanos, publisher.topic.lateSends[0].takenUpAt(sequence, dueNanos), arrivalNanos);
            }
            count(arrivalNanos);
        }

        @Override
        Delivery audit(boolean finished, boolean unended) {
            if (finished) {
                statistics.received.of(user.loop()).add(1);
                return new Delivery(1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
            }
            if (!began) {
                return Delivery.NONE;
            }
            statistics.faults.add(Fault.LOST, user.number(), this, Ranges.of(sequence, sequence + 1), new Ranges());
            return new Delivery(1, 0, 1, 0, 0, 0, 0, 0, 0, 1);
        }

        @Override
        public String topic() {
            return publisher.topic.name;
        }

        @Override
        public String publisher() {
            return String.valueOf(user.number());
        }

        @Override
        public Ranges seen() {
            return new Ranges();
        }

        @Override
        public long nanoTime(int number) {
            return dueNanos;
        }

        @Override
        public Long sequence(int number) {
            return (long) number;
        }

        @Override
        public String stamp(int number) {
            return promptStamp(publisher.id(), number);
        }
    }

    /** Of the lab's source. The stamp of its prompt stands as the publisher of its tokens. */
    private final class SourcedReply extends Reply implements FaultLog.Series, TokenTrace.Listener {

        private final TokenScript script;
        private final TokenTrace trace;
        private long arrivalNanos;

        SourcedReply(int sequence, TokenScript script) {
            super(sequence);
            this.script = script;
            this.trace = script.expect(publisher.id(), sequence);
        }

        @Override
        void take(String text, long arrivalNanos) {
            this.arrivalNanos = arrivalNanos;
            trace.receive(text, this);
        }

        @Override
        public void arrived(long sentNanos) {
            statistics.received.of(user.loop()).add(1);
            time(sentNanos, sentNanos, arrivalNanos);
            count(arrivalNanos);
        }

        @Override
        public void misrouted(int publisherId, int prompt, int token) {
            statistics.faults.addMisrouted(
                    user.number(),
                    topic(),
                    promptStamp(publisherId, prompt),
                    token,
                    script.stampOf(publisherId, prompt, token),
                    false);
        }

        @Override
        Optional<String> flaw() {
            return trace.sent() == 0 ? Optional.of(TokenTrace.NEVER_ASKED) : Optional.empty();
        }

        /** A gateway that ends a reply early has lost its rest, though it may have told the source to stop. */
        @Override
        Delivery audit(boolean finished, boolean unended) {
            int sent = began ? trace.sent() : 0;
            return trace.settle(
                    unended || sent == 0 ? sent : script.tokens(),
                    (fault, only, numbers) -> statistics.faults.add(fault, user.number(), this, numbers, new Ranges()));
        }

        @Override
        public String topic() {
            return publisher.topic.name;
        }

        @Override
        public String publisher() {
            return promptStamp(publisher.id(), sequence);
        }

        @Override
        public Ranges seen() {
            return trace.seen();
        }

        @Override
        public long nanoTime(int number) {
            return trace.sentAt(number);
        }

        @Override
        public Long sequence(int number) {
            return (long) number;
        }

        @Override
        public String stamp(int number) {
            return script.stampOf(publisher.id(), sequence, number);
        }
    }
}
