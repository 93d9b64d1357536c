package dev.pushbench.gatling;

import io.gatling.app.Gatling;
import java.io.OutputStream;

/** Gatling without its own remarks, which tell a user of the command nothing. The lab's output and all logs stay. */
public final class QuietGatling {
    private QuietGatling() {}

    public static void main(String[] args) {
        scala.Console.withOut(OutputStream.nullOutputStream(), () -> {
            Gatling.main(args);
            return args;
        });
    }
}
