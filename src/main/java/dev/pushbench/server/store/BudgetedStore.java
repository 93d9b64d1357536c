package dev.pushbench.server.store;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.topic.Topic;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.apiguardian.api.API;

/** Holds another store to the memory budget: publishes that wait for it, and the copies that storing one takes. */
@API(status = INTERNAL)
public final class BudgetedStore implements Store, AutoCloseable {
    /** Escaping can make a byte six, and the escaped text is copied once more into the message. */
    private static final int COPIES_WHILE_STORED = 12;

    private static final int BYTES_PER_WAITING_PUBLISH = 256;

    private final Store store;
    private final Account account;

    /** These copies last only while a thread works on them, so a thread waits for its turn instead of refusing. */
    private final Semaphore largePublishes;

    public BudgetedStore(Store store, Account account, int maxMessageBytes) {
        this.store = store;
        this.account = account;
        long atOnce = account.limitBytes() / ((long) COPIES_WHILE_STORED * maxMessageBytes);
        this.largePublishes = new Semaphore((int) Math.max(1, Math.min(atOnce, Integer.MAX_VALUE)));
    }

    @Override
    public CompletableFuture<String> publish(Publish publish) {
        if (store.isShared()) {
            return enqueue(publish);
        }
        if (publish.utf8.length <= Account.SMALL_BYTES) {
            return store.publish(publish);
        }
        largePublishes.acquireUninterruptibly();
        try {
            return store.publish(publish);
        } finally {
            largePublishes.release();
        }
    }

    private CompletableFuture<String> enqueue(Publish publish) {
        if (account.isOverdrawn() || !account.hasRoomFor(publish.utf8.length)) {
            return CompletableFuture.failedFuture(account.refusal());
        }
        CompletableFuture<String> id = store.publish(publish);
        Lease lease = account.lease();
        lease.resize((long) publish.utf8.length + BYTES_PER_WAITING_PUBLISH);
        id.whenComplete((stored, failure) -> lease.close());
        return id;
    }

    @Override
    public boolean isShared() {
        return store.isShared();
    }

    @Override
    public CompletableFuture<?> catchUp(Topic topic) {
        return store.catchUp(topic);
    }

    @Override
    public void tidy() {
        store.tidy();
    }

    @Override
    public void close() throws Exception {
        if (store instanceof AutoCloseable connected) {
            connected.close();
        }
    }
}
