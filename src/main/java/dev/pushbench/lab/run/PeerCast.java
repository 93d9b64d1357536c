package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Party;
import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.lab.target.GatewayLauncher;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The members of scenarios whose messages go from peer to peer. A {@link Topic} is only a ledger here: it says who must
 * get whose messages.
 */
final class PeerCast {
    private final Cast cast;
    private final Stage stage;
    private final int peers;
    private int parties;

    private record Speaker(EventLoop loop, Publisher publisher, Party party) {}

    PeerCast(Cast cast, Stage stage) {
        this.cast = cast;
        this.stage = stage;
        this.peers = stage.spec.clients();
    }

    void mesh() {
        List<Speaker> all = speakers();
        List<Topic> topics =
                all.stream().map(speaker -> topic(List.of(speaker))).toList();
        List<List<Subscriber>> ears = new ArrayList<>();
        for (int a = 0; a < peers; a++) {
            ears.add(new ArrayList<>());
            for (int b = 0; b < a; b++) {
                Subscriber aHearsB = topics.get(b).addSubscriber(all.get(a).loop, null);
                Subscriber bHearsA = topics.get(a).addSubscriber(all.get(b).loop, null);
                all.get(a).party.meet(aHearsB, all.get(b).party, bHearsA);
                ears.get(a).add(aHearsB);
                ears.get(b).add(bHearsA);
            }
        }
        IntStream.range(0, peers).forEach(i -> cast.clients.add(member(all.get(i), ears.get(i))));
    }

    void gateway(GatewayMode mode) {
        List<Speaker> senders = speakers();
        if (mode == GatewayMode.DIRECT || mode == GatewayMode.FORWARD) {
            senders.forEach(sender -> group(mode, List.of(sender)));
        } else if (peers > 0) {
            group(mode, senders);
        }
        senders.forEach(sender -> cast.clients.add(member(sender, List.of())));
    }

    private void group(GatewayMode mode, List<Speaker> senders) {
        Topic topic = topic(senders);
        for (int i = 0; i < mode.receivers(senders.size()); i++) {
            EventLoop loop = stage.loops.next();
            Subscriber subscriber = topic.addSubscriber(loop, null);
            Party receiver = party(loop, null);
            if (mode == GatewayMode.DIRECT) {
                receiver.meet(subscriber, senders.get(0).party, null);
            } else {
                receiver.join(GatewayLauncher.MAILBOX, topic.name, subscriber);
            }
            cast.sources.add(new Member(stage, loop, List.of(receiver), null, subscriber));
        }
        if (mode != GatewayMode.DIRECT) {
            for (Speaker sender : senders) {
                sender.party.bundle(mode.readings());
                sender.party.join(GatewayLauncher.MAILBOX, topic.name, null);
            }
        }
    }

    private List<Speaker> speakers() {
        List<Speaker> speakers = new ArrayList<>();
        for (int i = 0; i < peers; i++) {
            EventLoop loop = stage.loops.next();
            Publisher publisher = cast.publisher(loop, cast.steady((double) i / peers));
            Party party = party(loop, publisher);
            publisher.sendThrough(party);
            speakers.add(new Speaker(loop, publisher, party));
        }
        return speakers;
    }

    private Party party(EventLoop loop, @Nullable Publisher publisher) {
        parties++;
        return cast.numbered(parties, loop, null).party(stage.site.topic(parties) + "-mail", publisher);
    }

    private Topic topic(List<Speaker> speakers) {
        return cast.topic(speakers.stream().map(Speaker::publisher).toList(), false);
    }

    private Member member(Speaker speaker, List<Subscriber> ears) {
        return Member.hearing(ears, stage, speaker.loop, List.of(speaker.party), speaker.publisher);
    }
}
