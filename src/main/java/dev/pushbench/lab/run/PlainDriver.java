package dev.pushbench.lab.run;

import dev.pushbench.lab.result.RunResult;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Drives a run with no Gatling around it, with all clients arriving at once: for warm-ups and for tests. */
public final class PlainDriver {
    private PlainDriver() {}

    public static RunResult drive(Run run) {
        boolean startsEmpty = run.topology().startsEmpty();
        Phase.beforeClients(startsEmpty).forEach(run::perform);
        Stream<CompletableFuture<Void>> members =
                Stream.concat(run.clients().stream(), run.sources().stream()).map(PlainDriver::visit);
        CompletableFuture<?>[] everyone =
                Stream.concat(members, run.pinger().map(Pinger::ping).stream()).toArray(CompletableFuture<?>[]::new);
        Phase.besideClients(startsEmpty).forEach(run::perform);
        RunResult result = run.finish();
        CompletableFuture.allOf(everyone).join();
        return result;
    }

    static CompletableFuture<Void> visit(Member member) {
        return member.connect()
                .exceptionally(countedByTheRun -> null)
                .thenCompose(next -> member.publish())
                .thenCompose(next -> member.stay())
                .thenCompose(next -> member.leave());
    }
}
