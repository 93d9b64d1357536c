package example.ticker;

import dev.pushbench.junit.Link;
import dev.pushbench.junit.Load;
import dev.pushbench.junit.Target;
import dev.pushbench.junit.Traffic;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class DeliveryTest {
    @Test
    void everyPriceReachesEveryoneOnceAndInOrder(@LocalServerPort int port) {
        Load.on(Target.at("http://127.0.0.1:" + port).sse("/prices/${topic}", "/prices/${topic}"))
                .with(Traffic.broadcast().clients(20).perSecond(50))
                .run()
                .assertPassed();
    }

    @Test
    void clientsThatWereCutOffCatchUp(@LocalServerPort int port) {
        try (Link link = Link.to("127.0.0.1", port)) {
            Load.on(Target.at(link.url()).describedBy(Path.of("src/test/resources/ticker.yaml")))
                    .with(Traffic.broadcast().allowingRefusedPublishes())
                    .midway(() -> link.cutFor(Duration.ofMillis(300)))
                    .run()
                    .assertPassed();
        }
    }
}
