package dev.pushbench.server.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pushbench.server.config.Settings.EngineName;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShutdownContractTest {
    @ParameterizedTest
    @EnumSource
    void everyClientIsToldEvenBesideOneThatIsStuck(EngineName engine) throws IOException {
        assumeTrue(Wiring.CHOSEN.fits(engine), "The engine lacks this wiring");
        try (EmbeddedService service = EmbeddedService.start(engine)) {
            Farewell.assertOrderly(service, service::shutDown);
        }
    }
}
