package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.result.Objective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixPlanTest {
    @TempDir
    Path folder;

    private Plan plan(String yaml, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("plan.yaml"), yaml);
        return Specs.plan(
                Stream.concat(Stream.of("plan=" + file), Stream.of(options)).toArray(String[]::new));
    }

    @Test
    void groupsShareTheClientsAndTakeWhatTheyDoNotSetFromThePlan() throws IOException {
        Files.writeString(folder.resolve("line.json"), "{\"text\": \"${stamp}\"}\r\n");
        Plan plan = plan("""
                clients: [10, 2000]
                rate: 3/s
                mix:
                  - name: prices
                    share: 80%
                    scenario: broadcast
                    transport-mix: {ws: 90%, long-poll: 10%}
                    rate: 10/s
                    objective: {p99: 100ms, loss: 1%}
                  - name: support
                    share: 20%
                    scenario: rooms
                    transports: ws
                    room-sizes: {2: 70%, 20: 30%}
                    stay: 30s
                    template: line.json
                """);

        assertThat(plan.runs())
                .extracting(RunSpec::id)
                .containsExactly("mix ws+long-poll x10 #1", "mix ws+long-poll x2000 #1");
        assertThat(plan.runs().get(1).groups())
                .extracting(
                        GroupSpec::name,
                        group -> group.spec().clients(),
                        group -> group.spec().settings().text(Setting.RATE),
                        group -> group.spec().firstMessage(),
                        group -> group.spec().settings().objective())
                .containsExactly(
                        tuple("prices", 1600, "10/s", 140, new Objective("p99", 100, 0.01, 0, 0)),
                        tuple("support", 400, "3/s", 28, new Objective("p99", 1000, 0, 0, 0)));
    }

    @Test
    void transportsAreComparedForTheGroupsThatNameNone() throws IOException {
        Plan plan = plan("transports: [ws, sse]\nmix: [{name: a}, {name: b, transports: poll}]");

        assertThat(plan.runs())
                .map(run ->
                        run.perTransport().stream().map(RunSpec::transportName).toList())
                .containsExactly(List.of("ws", "poll"), List.of("sse", "poll"));
    }

    @Test
    void sharesAreSweptAndAnOptionReplacesItsCounterpart() throws IOException {
        String yaml = "scenario: rooms\ntransports: ws\nroom-sizes: [{2: 100%}, {2: 33%, 5: 33%, 9: 33%}]";

        assertThat(plan(yaml).runs())
                .extracting(RunSpec::variant)
                .containsExactly("room-sizes=2:100%", "room-sizes=2:33%,5:33%,9:33%");
        assertThat(plan(yaml, "room-size=7").runs())
                .singleElement()
                .satisfies(run -> assertThat(run.audience()).isEqualTo(7));
    }

    @Test
    void aChangedTemplateIsAnotherPlan() throws IOException {
        Files.writeString(folder.resolve("line.txt"), "a ${stamp}");
        String before = plan("template: line.txt").info().fingerprint();
        Files.writeString(folder.resolve("line.txt"), "b ${stamp}");

        assertThat(plan("template: line.txt").info().fingerprint()).isNotEqualTo(before);
    }

    @Test
    void noShareGoesEmptyWhileAnotherCanSpareAClient() {
        List<Share> shares = List.of(new Share("a", 0.98), new Share("b", 0.01), new Share("c", 0.01));

        assertThat(Share.apportion(3, shares)).containsExactly(1, 1, 1);
        assertThat(Share.apportion(1001, shares)).containsExactly(981, 10, 10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mix: [{name: a, share: 50%}, {name: b, share: 30%}] | plan.yaml:1: mix: the shares add up to 80%
            mix: [{name: a, share: 100%}, {name: b}] | leave nothing
            mix: [{name: a}, {name: a}] | two groups are called 'a'
            mix: [{name: '<b>'}] | a group's name has
            mix: {name: a} | expected a list of groups
            mix: [{clients: 5}] | a group has a share
            mix: [{duration: 5s}] | plan.yaml:1: duration: this holds for the whole run
            mix: [{shar: 5%}] | did you mean 'share'
            mix: [{scenario: listen}] | listen cannot run in a mix; use one of broadcast, chat, rooms, iot, echo
            mix: [{transports: [ws, sse]}] | use transport-mix
            mix: [{room-size: 3}] | no effect on a group whose scenario is broadcast
            mix: [{follow: 3}] | or set topics too
            mix: [{objective: {cpu: 1}}] | put other limits in the plan's objective
            mix: [{scenario: chat, slow-clients: 5%}] | in the group chat: bad clients and storms need
            {clients: 1, mix: [{name: a}, {name: b}]} | a client for each of its 2 groups
            {scenario: chat, mix: [{name: a}]} | each group names its own
            {transports: ws, transport-mix: {sse: 100%}} | it cannot go with 'transports'
            transport-mix: {ws: 50%, websocket: 50%} | 'ws' has two shares
            size-mix: {1B: 100%} | outside the range 16B to 16MB
            room-sizes: 5 | write it as in {2: 70%, 20: 30%}
            {duration: 5s, lead-in: 5s} | the lead-in would leave a publisher no message to time
            {duration: 5s, lead-in: 4s, mix: [{name: a, rate: 10}, {name: b, rate: 30/1m}]} | lower lead-in, or raise duration
            {topics: 2, follow: 3} | follow cannot be more than topics
            {clients: 10000, stay: 1s, duration: 1m} | 610,000 clients in all, and the limit is 200,000
            {scenario: broadcast, stay: 5s, storm-at: 1s} | cannot go with stay
            {arrivals: poisson, rate: 100000, duration: 5m} | messages at poisson times
            template: missing.json | there is no such file
            template: plan.yaml | a template needs
            template: twice.txt | twice.txt:2: ${stamp} stands a second time
            """)
    void refusesWithACause(String yaml, String cause) throws IOException {
        Files.writeString(folder.resolve("twice.txt"), "${stamp}\n${stamp}");

        assertThatThrownBy(() -> plan(yaml)).isInstanceOf(LabException.class).hasMessageContaining(cause);
    }
}
