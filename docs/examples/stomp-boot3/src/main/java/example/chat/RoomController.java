package example.chat;

import java.util.concurrent.atomic.AtomicLong;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.stereotype.Controller;

@Controller
class RoomController {
    private final AtomicLong lines = new AtomicLong();
    private final boolean hasBug;

    record Line(String text) {}

    RoomController(@Value("${example.bug:false}") boolean hasBug) {
        this.hasBug = hasBug;
    }

    @MessageMapping("/rooms/{room}")
    @SendTo("/topic/rooms/{room}")
    Line say(Line line) {
        // The planted bug: every tenth line is taken, and passed on to nobody.
        return hasBug && lines.incrementAndGet() % 10 == 0 ? null : line;
    }
}
