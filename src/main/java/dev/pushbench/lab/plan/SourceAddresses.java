package dev.pushbench.lab.plan;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apiguardian.api.API;

/** The local addresses that clients connect from, as single addresses and CIDR blocks. */
@API(status = INTERNAL)
public final class SourceAddresses {
    private static final int MOST = 4096;
    private static final Map<String, List<InetAddress>> USABLE = new ConcurrentHashMap<>();

    private SourceAddresses() {}

    record Spelled() implements Syntax {
        @Override
        public String read(String text) {
            all(text);
            return String.join(",", items(text));
        }
    }

    /** Those of the setting that this machine has, so that one list can serve every worker. Empty if it is not set. */
    public static List<InetAddress> ofThisMachine(Settings settings) {
        return settings.find(Setting.SOURCE_ADDRESSES)
                .map(text -> USABLE.computeIfAbsent(text, SourceAddresses::usable))
                .orElse(List.of());
    }

    private static List<InetAddress> usable(String text) {
        return all(text).stream().filter(SourceAddresses::isLocal).toList();
    }

    private static boolean isLocal(InetAddress address) {
        try (Socket socket = new Socket()) {
            // A kernel may let a socket bind to an address that it does not have.
            if (!address.isLoopbackAddress() && NetworkInterface.getByInetAddress(address) == null) {
                return false;
            }
            socket.bind(new InetSocketAddress(address, 0));
            return true;
        } catch (IOException notHere) {
            return false;
        }
    }

    private static List<String> items(String text) {
        return List.of(text.strip().split("[\\s,;]+"));
    }

    private static Set<InetAddress> all(String text) {
        Set<InetAddress> all = new LinkedHashSet<>();
        for (String item : items(text)) {
            String[] block = item.split("/", 2);
            InetAddress first = NetUtil.createInetAddressFromIpAddressString(block[0]);
            int bits = first == null ? 0 : first.getAddress().length * Byte.SIZE;
            if (first == null
                    || (block.length == 2 && !(block[1].matches("\\d{1,3}") && Integer.parseInt(block[1]) <= bits))) {
                throw new LabException(
                        Spelling.quote(item) + " is neither an IP address nor a block such as 10.0.0.0/24");
            }
            int free = block.length == 1 ? 0 : bits - Integer.parseInt(block[1]);
            if (Math.pow(2, free) + all.size() > MOST) {
                throw new LabException("name at most 4,096 addresses, which is a block of /20");
            }
            addBlock(first, 1 << free, all);
        }
        return all;
    }

    /** The first and the last address of a block are no host's. */
    private static void addBlock(InetAddress member, int size, Set<InetAddress> all) {
        byte[] bytes = member.getAddress();
        ByteBuffer last = ByteBuffer.wrap(bytes);
        int base = last.getInt(bytes.length - Integer.BYTES) & -size;
        int margin = size > 2 ? 1 : 0;
        for (int host = margin; host < size - margin; host++) {
            last.putInt(bytes.length - Integer.BYTES, base + host);
            all.add(requireNonNull(NetUtil.createInetAddressFromIpAddressString(NetUtil.bytesToIpAddress(bytes))));
        }
    }
}
