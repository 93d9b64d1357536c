package ticker;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.*;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** Passes each price that is posted on to everyone who listens. */
@SpringBootApplication
@RestController
public class Ticker {
    private final Map<String, Sinks.Many<String>> markets = new ConcurrentHashMap<>();

    private Sinks.Many<String> market(String name) {
        return markets.computeIfAbsent(name, unused -> Sinks.many().multicast().directBestEffort());
    }

    @PostMapping("/prices/{name}")
    synchronized void publish(@PathVariable String name, @RequestBody String price) {
        market(name).tryEmitNext(price);
    }

    @GetMapping("/prices/{name}")
    Flux<ServerSentEvent<String>> subscribe(@PathVariable String name) {
        return market(name).asFlux()
                .onBackpressureBuffer(1000)
                .map(price -> ServerSentEvent.builder(price).build())
                .startWith(ServerSentEvent.<String>builder().comment("connected").build());
    }

    public static void main(String[] args) {
        SpringApplication.run(Ticker.class, args);
    }
}
