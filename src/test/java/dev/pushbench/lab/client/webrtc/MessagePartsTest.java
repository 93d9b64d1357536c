package dev.pushbench.lab.client.webrtc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.client.buffer.InputBudget;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class MessagePartsTest {
    private final InputBudget budget = InputBudget.ofThisProcess();

    @Test
    void anEndlessMessageReachesTheLimit() {
        MessageParts parts = new MessageParts(budget);
        ObjectNode part =
                JsonMapper.shared().createObjectNode().put("count", 1000).put("data", "x".repeat(1 << 20));

        assertThatThrownBy(() -> IntStream.range(0, 70).forEach(index -> parts.add(part.put("index", index))))
                .hasMessage("the server sent a message larger than the limit of 64 MB");
        parts.release();
        assertThat(budget.used()).isZero();
    }
}
