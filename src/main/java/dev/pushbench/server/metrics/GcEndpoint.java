package dev.pushbench.server.metrics;

import io.netty.util.internal.PlatformDependent;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** {@code POST /actuator/gc}: live memory, which resident size does not show on a JVM. It pauses the service. */
@Component
@Endpoint(id = "gc")
@ConditionalOnBooleanProperty("pushbench.gc-endpoint")
public final class GcEndpoint {
    public record LiveMemory(long heapBytes, long directBytes) {}

    @WriteOperation
    public LiveMemory collect() {
        ManagementFactory.getMemoryMXBean().gc();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        return new LiveMemory(heapBytes, directBytes());
    }

    static long directBytes() {
        long seenByJvm = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        // Depending on the JDK and its flags, Netty allocates either through the JVM's pool or past it.
        return Math.max(seenByJvm, PlatformDependent.usedDirectMemory());
    }
}
