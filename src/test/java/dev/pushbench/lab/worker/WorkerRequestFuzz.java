package dev.pushbench.lab.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;

/** Whatever a member sends is a request, or is refused without being quoted. */
public final class WorkerRequestFuzz {
    private WorkerRequestFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            assertThat(Messages.write(Messages.readRequest(input, 0, input.length)))
                    .isNotEmpty();
        } catch (LabException refused) {
            assertThat(refused).hasMessage("it could not read a request");
        }
    }
}
