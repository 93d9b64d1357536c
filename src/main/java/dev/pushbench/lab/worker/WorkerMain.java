package dev.pushbench.lab.worker;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.run.Waits;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;

/** A worker's process. It ends when its standard input does, so it never outlives the command that started it. */
final class WorkerMain {
    static final String LISTENING = "Listening on ";

    private static final int BAD_INPUT = 2;

    private WorkerMain() {}

    /** Takes the address, the threads, the seconds that it may be idle or 0, and the folder of keys if there is one. */
    public static void main(String[] args) {
        // JGroups would read a serialized object from any member, and the lab sends none.
        ObjectInputFilter.Config.setSerialFilter(anything -> ObjectInputFilter.Status.REJECTED);
        Thread parentWatch = new Thread(WorkerMain::endWithInput, "lab-parent-watch");
        parentWatch.setDaemon(true);
        parentWatch.start();
        Duration idleLimit = Duration.ofSeconds(Long.parseLong(args[2]));
        try (Worker worker = new Worker(
                Workers.address(args[0]),
                args.length > 3 ? Path.of(args[3]) : null,
                Integer.parseInt(args[1]),
                WorkerMain::log)) {
            System.out.println(LISTENING + worker.address());
            while (idleLimit.isZero() || !worker.isIdleFor(idleLimit)) {
                Waits.pause(Duration.ofMillis(250));
            }
            System.err.println("No controller has come within its idle limit, so the worker ends.");
        } catch (LabException e) {
            System.err.println("pushbench: " + LabException.describe(e));
            System.exit(BAD_INPUT);
        }
        System.exit(0);
    }

    private static void log(String line) {
        System.err.println(line);
    }

    private static void endWithInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException ended) {
            // That is its end too.
        }
        System.exit(0);
    }
}
