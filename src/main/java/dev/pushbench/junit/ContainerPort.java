package dev.pushbench.junit;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.TargetFile;
import io.netty.util.NetUtil;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An exposed port of a Testcontainers container, asked by reflection so that any version will do, or none. */
final class ContainerPort {
    private final Object container;
    private final int port;

    ContainerPort(Object container, int port) {
        if (Stream.of(container.getClass().getMethods())
                .noneMatch(method -> method.getName().equals("getCurrentContainerInfo"))) {
            throw new LabException(container.getClass().getName() + " is not a container of Testcontainers");
        }
        this.container = container;
        this.port = port;
    }

    /** Asks the engine each time, since a restart maps the port anew and {@code getMappedPort} keeps the old one. */
    InetSocketAddress address() {
        if (call(container, "getContainerId") == null) {
            throw new LabException("the container is not running; start it before the load");
        }
        Object bindings = call(container, "getCurrentContainerInfo", "getNetworkSettings", "getPorts", "getBindings");
        if (bindings instanceof Map<?, ?> byPort) {
            for (Map.Entry<?, ?> entry : byPort.entrySet()) {
                if (entry.getKey().toString().equals(port + "/tcp")
                        && entry.getValue() instanceof Object[] mapped
                        && mapped.length > 0) {
                    return InetSocketAddress.createUnresolved(
                            String.valueOf(call(container, "getHost")),
                            Integer.parseInt(String.valueOf(call(mapped[0], "getHostPortSpec"))));
                }
            }
        }
        throw new LabException("the container has stopped, or does not expose port " + port + "; see withExposedPorts");
    }

    URI url() {
        InetSocketAddress address = address();
        return TargetFile.address(
                "http://" + NetUtil.toSocketAddressString(address.getHostString(), address.getPort()));
    }

    private static @Nullable Object call(Object first, String... getters) {
        Object value = first;
        for (String getter : getters) {
            if (value == null) {
                return null;
            }
            try {
                Method method = value.getClass().getMethod(getter);
                method.trySetAccessible();
                value = method.invoke(value);
            } catch (ReflectiveOperationException e) {
                throw new LabException("cannot ask the container for its port: " + LabException.describe(e), e);
            }
        }
        return value;
    }
}
