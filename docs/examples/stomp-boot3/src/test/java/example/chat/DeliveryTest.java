package example.chat;

import dev.pushbench.junit.Load;
import dev.pushbench.junit.Target;
import dev.pushbench.junit.Traffic;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class DeliveryTest {
    @Test
    void everyLineReachesItsRoomOnceAndInOrder(@LocalServerPort int port) {
        Load.on(Target.at("http://127.0.0.1:" + port).describedBy(Path.of("src/test/resources/chat.yaml")))
                .with(Traffic.rooms(4).clients(12).perSecond(5))
                .run()
                .assertPassed();
    }
}
