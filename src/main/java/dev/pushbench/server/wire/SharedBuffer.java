package dev.pushbench.server.wire;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.util.IllegalReferenceCountException;
import org.apiguardian.api.API;

/** A large batch's bytes, which count once in the memory budget however many sockets they wait in. */
@API(status = INTERNAL)
public final class SharedBuffer extends CompositeByteBuf {
    private final Runnable onFreed;

    SharedBuffer(ByteBuf bytes, Runnable onFreed) {
        super(bytes.alloc(), true, 1, bytes);
        this.onFreed = onFreed;
    }

    /** Whether these bytes are a view of a shared buffer, and so are counted already. */
    public static boolean backs(ByteBuf bytes) {
        for (ByteBuf view = bytes; view != null; view = view.unwrap()) {
            if (view instanceof SharedBuffer) {
                return true;
            }
        }
        return false;
    }

    /** Fails if the last holder has just released it. */
    boolean tryRetain() {
        try {
            retain();
            return true;
        } catch (IllegalReferenceCountException freed) {
            return false;
        }
    }

    @Override
    protected void deallocate() {
        super.deallocate();
        onFreed.run();
    }
}
