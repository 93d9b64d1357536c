package dev.pushbench.lab.client.framing.graphql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.FramingFixture;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphQlCodecTest extends FramingFixture {
    private Sender client;
    private RawConnection socket;

    private void send(String... frames) throws IOException {
        for (String frame : frames) {
            socket.frame(RawConnection.TEXT, frame.replace('\'', '"'));
        }
    }

    private void expectFrame(String frame) throws IOException {
        assertThat(socket.frame().payload()).isEqualTo(frame.replace('\'', '"'));
    }

    @BeforeEach
    void subscribe() throws Exception {
        client = twoWay(
                "graphql-ws: {query: 'subscription {a(t: \"${topic}\")}', variables: {n: 1}, connection-params: {k: v}}",
                "graphql-ws: {query: 'mutation {b}', variables: {m: '${message}'}, failure: 'false'}");
        socket = accept();
        socket.upgrade("Sec-WebSocket-Protocol: graphql-transport-ws");
        expectFrame("{'type':'connection_init','payload':{'k':'v'}}");
        assertThat(isReady(client)).isFalse();
        send("{'type':'connection_ack'}");
        expectFrame(
                "{'id':'0','type':'subscribe','payload':{'query':'subscription {a(t: \\'news\\')}','variables':{'n':1}}}");
        expect("open");
    }

    @Test
    void theInboxGetsOnlyTheDataOfTheSubscription() throws IOException {
        send("{'payload':{'data':{'a':'x'},'extensions':{}},'type':'next','id':'0'}", "{'type':'ping'}");

        expect("{\"a\":\"x\"}");
        expectFrame("{'type':'pong'}");
        loop.execute(client::close);
        expectFrame("{'id':'0','type':'complete'}");
    }

    @Test
    void eachMutationIsSettledByItsFirstAnswer() throws IOException {
        for (int id = 1; id <= 5; id++) {
            publish(client, "m", 10 + id);
            expectFrame(
                    "{'id':'" + id + "','type':'subscribe','payload':{'query':'mutation {b}','variables':{'m':'m'}}}");
        }

        send(
                "{'id':'2','type':'next','payload':{'data':{'b':'m'},'errors':[]}}",
                "{'id':'2','type':'complete'}",
                "{'id':'1','type':'next','payload':{'data':null,'errors':[{'message':'full'}]}}",
                "{'id':'3','type':'error','payload':[{'message':'no such field'}]}",
                "{'id':'4','type':'next','payload':{'data':{'b':false}}}",
                "{'id':'5','type':'complete'}");

        expect(
                "acknowledged 12",
                "refused: the mutation failed: full",
                "refused: the mutation failed: no such field",
                "refused: the server answered {\"b\":false}",
                "unanswered: the server completed a mutation with no result");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'id':'0','type':'error','payload':[{'message':'no'}]} | the server ended the subscription: no
            {'id':'0','type':'next','payload':{'errors':[{'message':'no'}]}};{'id':'0','type':'complete'} | the server ended the subscription: no
            {'type':'ka'} | the server sent a message that graphql-transport-ws does not have
            hello         | the server sent a frame that is not graphql-ws: hello
            """)
    void theEndOfTheSubscriptionIsABreakWithItsCause(String frames, String cause) throws IOException {
        send(frames.split(";", -1));

        assertThat(next()).startsWith("broke: " + cause);
    }
}
