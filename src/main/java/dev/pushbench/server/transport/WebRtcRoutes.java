package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.webrtc.Offer;
import dev.pushbench.server.webrtc.Sessions;
import io.netty.buffer.Unpooled;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code POST /topics/{topic}/webrtc}, and the {@code DELETE} of the session that it makes. */
@Component
final class WebRtcRoutes {
    private static final String SDP = "application/sdp";

    private final CatchUp catchUp;
    private final Admission admission;
    private final Sessions sessions;

    WebRtcRoutes(CatchUp catchUp, Admission admission, Sessions sessions) {
        this.catchUp = catchUp;
        this.admission = admission;
        this.sessions = sessions;
    }

    Mono<Void> offer(Call call) {
        String topicName = call.topicName();
        Wish wish = Wish.of(call);
        requireSdp(call);
        return call.readBody(Offer.MOST_BYTES, WebRtcRoutes::tooLarge).flatMap(body -> {
            Offer offer = sessions.read(new String(body, UTF_8));
            Supplier<Mono<Void>> answer = () -> {
                Admission.Seat seat = admission.admit(topicName, Transport.WEBRTC);
                return answer(call, new Sessions.Client(offer, seat, wish.pinnedTo(seat)));
            };
            return wish.receives() ? catchUp.before(call.link(), topicName, wish.start(), true, answer) : answer.get();
        });
    }

    private static void requireSdp(Call call) {
        String type = call.header(HttpHeaders.CONTENT_TYPE);
        if (type == null || !type.toLowerCase(Locale.ROOT).matches(SDP + "\\s*(;.*)?")) {
            throw new Refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Send the offer with 'Content-Type: " + SDP + "'");
        }
    }

    private static Refusal tooLarge() {
        return new Refusal(HttpStatus.CONTENT_TOO_LARGE, "An offer may have at most " + Offer.MOST_BYTES + " bytes");
    }

    private Mono<Void> answer(Call call, Sessions.Client client) {
        return call.await(sessions.open(client)).flatMap(answer -> {
            call.response().setStatusCode(HttpStatus.CREATED);
            call.setResponseHeader(
                    HttpHeaders.LOCATION, call.request().getPath().value() + "/" + answer.sessionId());
            call.answerUncached();
            return call.reply(SDP, Unpooled.wrappedBuffer(answer.sdp().getBytes(UTF_8)));
        });
    }

    Mono<Void> end(Call call) {
        String[] segments = call.path().split("/", -1);
        String topicName = Request.encodedTopicName(segments[2]);
        return call.await(sessions.end(topicName, segments[4])).flatMap(ended -> {
            if (!ended) {
                throw new Refusal(
                        HttpStatus.NOT_FOUND, "This node has no such WebRTC session; it may have ended already");
            }
            call.response().setStatusCode(HttpStatus.NO_CONTENT);
            return call.response().setComplete();
        });
    }
}
