package dev.pushbench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** The simulations compile with the tests, but are part of the product. */
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(
                    location -> !location.contains("/test-classes/") || location.contains("/dev/pushbench/gatling/"))
            .importPackages("dev.pushbench");

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(PRODUCT);
    }

    @Test
    void serverAndLabMeetOnlyOnTheWire() {
        forbid("dev.pushbench.server..", "dev.pushbench.lab..", "dev.pushbench.gatling..", "dev.pushbench.cli..");
        forbid("dev.pushbench.lab..", "dev.pushbench.server..", "org.springframework..", "reactor..");
        forbid("dev.pushbench.gatling..", "dev.pushbench.server..");
        forbid("dev.pushbench.rtc..", "dev.pushbench.server..", "dev.pushbench.lab..");
    }

    @Test
    void onlyTheSimulationsKnowGatling() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pushbench.gatling..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.gatling..", "scala..")
                .check(PRODUCT);
    }

    @Test
    void theLogAndTheInstrumentKnowNoSockets() {
        forbid("dev.pushbench.server.topic..", "org.springframework..", "io.netty.channel..", "reactor..");
        forbid("dev.pushbench.lab.measure..", "io.netty..");
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.pushbench.(**)").should().beFreeOfCycles().check(PRODUCT);
    }
}
