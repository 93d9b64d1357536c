package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
    @Test
    void failsOnABufferThatWasNeverReleased() {
        LeakCheck check = new LeakCheck();
        ByteBufAllocator.DEFAULT.directBuffer(1).touch("leaked on purpose by LeakCheckTest");
        assertThatThrownBy(check::close).isInstanceOf(AssertionError.class).hasMessageContaining("leaked on purpose");
    }
}
