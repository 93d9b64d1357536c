package dev.pushbench.lab.client.framing;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.Receipts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The publishes of one client that the server has yet to answer, each under an id from 1 to {@link #LAST_ID}. */
@API(status = INTERNAL)
public final class Acknowledgements {

    /** MQTT has 16 bits for an id. It also bounds what a server that never answers can cost the generator. */
    public static final int LAST_ID = 65_535;

    private final @Nullable Receipts receipts;
    private final Map<Integer, Integer> tickets = new LinkedHashMap<>();
    private int lastId;
    private int most = LAST_ID;

    Acknowledgements(@Nullable Receipts receipts) {
        this.receipts = receipts;
    }

    /** The server takes only so many publishes at a time on this connection. */
    public void limitTo(int publishes) {
        most = Math.max(1, Math.min(publishes, LAST_ID));
    }

    boolean hasRoom() {
        return tickets.size() < most;
    }

    int expect(int ticket) {
        do {
            lastId = lastId % LAST_ID + 1;
        } while (tickets.putIfAbsent(lastId, ticket) != null);
        return lastId;
    }

    /** For a server that answers in order, the id of the publish that its next answer is about; 0 if there is none. */
    public int oldest() {
        return tickets.isEmpty() ? 0 : tickets.keySet().iterator().next();
    }

    /** An id that awaits no answer is ignored. */
    public void accepted(int id) {
        settle(id, Receipts::acknowledged);
    }

    public void refused(int id, String cause) {
        settle(id, (sender, ticket) -> sender.refused(ticket, cause));
    }

    /** The server's answer leaves open whether it has the message. */
    public void inDoubt(int id, String cause) {
        settle(id, (sender, ticket) -> sender.unanswered(ticket, cause));
    }

    private void settle(int id, ObjIntConsumer<Receipts> receipt) {
        boolean wasFull = !hasRoom();
        Integer ticket = tickets.remove(id);
        if (ticket != null) {
            receipt.accept(requireNonNull(receipts), ticket);
            if (wasFull) {
                receipts.senderReady();
            }
        }
    }

    void broke(String cause) {
        List<Integer> open = List.copyOf(tickets.values());
        tickets.clear();
        most = LAST_ID;
        open.forEach(ticket -> requireNonNull(receipts).unanswered(ticket, cause));
    }
}
