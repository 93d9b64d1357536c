package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.contract.SlowClients.Kind;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Slow clients of every kind come and go at random, beside healthy subscribers on every transport. */
class MixedClientsContractTest extends Contract {
    private static final long SEED = Long.getLong("pushbench.seed", 20_261_227);
    private static final int MESSAGES = 40;
    private static final int[] SIZES = {1, 100, 5_000, 20_000, 100_000, 300_000};

    MixedClientsContractTest() {
        super("memory-budget=8MB", "stall-timeout=2m");
    }

    @Test
    void healthyClientsLoseNothingAndTheBudgetIsKeptAndGivenBack() throws Exception {
        Random random = new Random(SEED);
        List<String> texts = Stream.generate(() -> (random.nextInt(4) == 0 ? "\u0001" : "x").repeat(size(random)))
                .limit(MESSAGES)
                .toList();
        String head = service.head(topic);
        ExecutorService readers = Executors.newCachedThreadPool();
        List<Future<?>> audits = new ArrayList<>();
        for (Via via : Via.usable(service)) {
            Subscriber healthy = via.subscribe(service, topic, head);
            audits.add(readers.submit(() -> audit(healthy, head, texts)));
        }

        List<Kind> kinds = new ArrayList<>(Kind.of(engine));
        try (SlowClients slow = new SlowClients(service)) {
            for (int n = 0; n < MESSAGES; n++) {
                Collections.shuffle(kinds, random);
                for (Kind kind : kinds.subList(0, 4)) {
                    slow.add(kind, topic, at(head, random.nextInt(n + 1)), 3 * size(random));
                }
                slow.disconnect(random.nextInt(Integer.MAX_VALUE) % slow.open.size());
                publishOnceThereIsRoom(texts.get(n), slow);
                for (String direction : List.of("inbound", "outbound")) {
                    // Small buffers, and one large one in an empty budget, are counted but not refused.
                    assertThat(service.budget("used_bytes", direction))
                            .as("%s bytes with seed %d", direction, SEED)
                            .isLessThan(3 * service.budget("limit_bytes", direction));
                }
            }
        }
        for (Future<?> audit : audits) {
            assertThat(audit).as("seed %d", SEED).succeedsWithin(Service.PATIENCE);
        }
        readers.shutdown();
        assertThat(service.budget("refusals_total", "inbound") + service.budget("refusals_total", "outbound"))
                .as("refusals, which show that the budget was short")
                .isPositive();
        service.awaitEmptyBudget();
    }

    private static int size(Random random) {
        return SIZES[random.nextInt(SIZES.length)];
    }

    private void publishOnceThereIsRoom(String text, SlowClients slow) {
        if (text.length() <= Account.SMALL_BYTES) {
            service.publish(topic, text);
            return;
        }
        Service.eventually(() -> {
            HttpResponse<String> response = service.post(path("messages"), text.getBytes(UTF_8));

            if (response.statusCode() == 503 && !slow.open.isEmpty()) {
                slow.disconnect(0);
            }
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        });
    }

    private static int audit(Subscriber healthy, String head, List<String> texts) throws IOException {
        try (healthy) {
            for (int n = 0; n < texts.size(); n++) {
                healthy.expect(at(head, n + 1), texts.get(n));
            }
            return texts.size();
        }
    }
}
