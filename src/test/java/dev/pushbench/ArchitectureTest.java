package dev.pushbench;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.pushbench.lab.plan.RunSpec;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** The simulations compile with the tests, but are part of the product. */
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(
                    location -> !location.contains("/test-classes/") || location.contains("/dev/pushbench/gatling/"))
            .importPackages("dev.pushbench");

    private static final String RELEASED_SCENARIOS = "dev.pushbench.lab.plan.Scenario";
    private static final DescribedPredicate<JavaClass> REPORT_FORWARDERS =
            resideInAPackage("dev.pushbench.lab.report").and(annotatedWith(Deprecated.class));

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

    /** A released class that has moved stays behind as a deprecated forwarder, which nothing of ours may use. */
    @Test
    void nothingAsksWhichScenarioItIs() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pushbench.lab.workload.scenario")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.pushbench.lab.workload.scenario")
                .check(PRODUCT);
        // The released list of scenarios stays only for the methods that take or give it.
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName(RELEASED_SCENARIOS)
                .should()
                .accessFieldWhere(target(owner(name(RELEASED_SCENARIOS))))
                .orShould()
                .callMethod(RunSpec.class, "scenario")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.pushbench.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(REPORT_FORWARDERS, alwaysTrue())
                .check(PRODUCT);
        noClasses().should().dependOnClassesThat(REPORT_FORWARDERS).check(PRODUCT);
    }

    @Test
    void whatAReportSaysKnowsNoFormat() {
        noClasses()
                .that(resideInAPackage("dev.pushbench.lab.report").and(not(REPORT_FORWARDERS)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.pushbench.lab.report.*..", "com.samskivert..", "de.siegmar..")
                .check(PRODUCT);
    }
}
