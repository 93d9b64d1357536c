package dev.pushbench.server.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class AccountTest {
    private static final int MB = 1 << 20;

    private final Account account = MemoryBudget.of(64 * MB).outbound();

    @Test
    void largeBuffersLeaveRoomForSmallerOnes() {
        int granted = 0;
        while (account.lease().tryResize(4 * MB)) {
            granted++;
        }
        assertThat(granted).isEqualTo(5);
        assertThat(account.lease().tryResize(2 * MB)).isTrue();
        assertThat(account.isOverdrawn()).isFalse();
    }

    @Test
    void oneBufferOfAnySizeIsGrantedAndSmallOnesAlways() {
        Lease huge = account.lease();
        assertThat(huge.tryResize(100 * MB)).isTrue();
        assertThat(account.isOverdrawn()).isTrue();
        assertThat(account.lease().tryResize(Account.SMALL_BYTES + 1)).isFalse();
        assertThat(account.lease().tryResize(Account.SMALL_BYTES)).isTrue();

        huge.close();
        huge.resize(MB);
        assertThat(account.usedBytes()).isEqualTo(Account.SMALL_BYTES);
    }

    @Test
    void aSmallMessageInPartsIsNeverRefused() {
        account.lease().resize(100 * MB);
        try (Upload upload = new Upload(account, 2 * MB)) {
            upload.append(ByteBuffer.allocate(10_000));
            upload.append(ByteBuffer.allocate(Account.SMALL_BYTES - 10_000));
            assertThatThrownBy(() -> upload.append(ByteBuffer.allocate(1)))
                    .hasMessageContaining("pushbench.memory-budget");
            assertThat(upload.take()).hasSize(Account.SMALL_BYTES);
        }
        assertThat(account.usedBytes()).isEqualTo(100 * MB);
        assertThat(account.refusals()).isEqualTo(1);
    }
}
