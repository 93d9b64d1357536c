package dev.pushbench;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noCodeUnits;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchCondition;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.targetfile.FramingRegistry;
import java.util.List;
import java.util.stream.Stream;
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
        forbid("dev.pushbench.junit..", "dev.pushbench.server..", "dev.pushbench.cli..", "org.springframework..");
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

    /** The result is not in the list: its records are plain values that any stage may fill, and it knows no stage. */
    @Test
    void noStageKnowsALaterOne() {
        List<String> order = List.of("plan", "workload", "shard", "run", "analysis", "report", "experiment");
        for (int stage = 1; stage < order.size(); stage++) {
            forbidInLab(order.subList(0, stage), List.of(order.get(stage)));
        }
        forbidInLab(List.of("result"), order);
        forbidInLab(
                List.of("client", "measure", "target", "targetfile"),
                order.subList(order.indexOf("shard"), order.size()));
        forbidInLab(List.of("plan", "result"), List.of("client", "measure", "target", "targetfile"));
    }

    @Test
    void measuringAndReportingMeetOnlyInTheResult() {
        forbidInLab(
                List.of("analysis", "report"),
                List.of("workload", "shard", "run", "client", "measure", "target", "targetfile"));
        noClasses()
                .that()
                .resideInAnyPackage(inLab(List.of("analysis", "report")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Plan.class, RunSpec.class)
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAnyPackage(inLab(List.of("plan", "workload", "shard", "run")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Result.class, ResultFile.class)
                .check(PRODUCT);
    }

    private static void forbidInLab(List<String> from, List<String> to) {
        noClasses()
                .that()
                .resideInAnyPackage(inLab(from))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(inLab(to))
                .check(PRODUCT);
    }

    private static String[] inLab(List<String> names) {
        return names.stream().map(name -> "dev.pushbench.lab." + name + "..").toArray(String[]::new);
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

    /** They are found through their registration, and asked what they can do. */
    @Test
    void nothingAsksWhichTransportOrFramingItIs() {
        Stream.concat(
                        TransportRegistry.all().stream(),
                        FramingRegistry.names().stream().map(FramingRegistry::named))
                .map(registered -> registered.getClass().getPackageName())
                .distinct()
                .forEach(home -> noClasses()
                        .that()
                        .resideOutsideOfPackage(home)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(home)
                        .check(PRODUCT));
        noCodeUnits()
                .that(not(annotatedWith(Deprecated.class)))
                .and()
                .areNotDeclaredIn(Transport.class)
                .should(ArchCondition.from(DescribedPredicate.describe(
                        "name a released transport",
                        unit -> unit.getFieldAccesses().stream()
                                .anyMatch(access -> access.getTargetOwner().isEquivalentTo(Transport.class)))))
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
