package example.ticker;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

@RestController
class PriceController {
    private static final int HISTORY = 1000;

    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();
    private final boolean hasBug;

    PriceController(@Value("${example.bug:false}") boolean hasBug) {
        this.hasBug = hasBug;
    }

    @PostMapping("/prices/{symbol}")
    void publish(@PathVariable String symbol, @RequestBody String price) {
        feed(symbol).add(price);
    }

    /** A client that comes back gets what it missed. */
    @GetMapping("/prices/{symbol}")
    Flux<ServerSentEvent<String>> follow(
            @PathVariable String symbol, @RequestHeader(name = "Last-Event-ID", required = false) Long lastSeen) {
        Feed feed = feed(symbol);
        long after = lastSeen == null ? feed.lastId() : lastSeen;
        return feed.prices
                .asFlux()
                .filter(price -> price.id() > after)
                // The planted bug: every tenth price is taken, and passed on to nobody.
                .filter(price -> !hasBug || price.id() % 10 != 0)
                .map(price -> ServerSentEvent.builder(price.text())
                        .id(String.valueOf(price.id()))
                        .build())
                // Spring sends the response's headers only with its first event.
                .startWith(ServerSentEvent.<String>builder().comment("open").build());
    }

    private Feed feed(String symbol) {
        return feeds.computeIfAbsent(symbol, name -> new Feed());
    }

    private record Price(long id, String text) {}

    private static final class Feed {
        private final Sinks.Many<Price> prices = Sinks.many().replay().limit(HISTORY);
        private long lastId;

        synchronized void add(String text) {
            prices.tryEmitNext(new Price(++lastId, text)).orThrow();
        }

        synchronized long lastId() {
            return lastId;
        }
    }
}
