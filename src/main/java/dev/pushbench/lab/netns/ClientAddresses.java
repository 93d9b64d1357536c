package dev.pushbench.lab.netns;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.apiguardian.api.API;

/** The source addresses whose packets take the lossy path. They are loopback's, so any local server can answer them. */
@API(status = INTERNAL)
public final class ClientAddresses {
    static final String BLOCK = "127.128.0.0/9";

    private static final int FIRST = 0x7f800000;
    private static final int HOST_BITS = 0x007fffff;

    private ClientAddresses() {}

    /** Each client has its own, by which the relay tells their lines apart. */
    public static InetAddress of(int client) {
        int address = FIRST + 1 + Math.floorMod(client, HOST_BITS - 1);
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
        } catch (UnknownHostException wrongLength) {
            throw new AssertionError(wrongLength);
        }
    }

    static boolean contains(int address) {
        return (address & ~HOST_BITS) == FIRST;
    }
}
