package dev.pushbench.lab.client.framing.centrifugo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.RawConnection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.FramingFixture;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON is written here with single quotes. */
class CentrifugoCodecTest extends FramingFixture {
    private static final String CONNECTED = "{'id':999998,'connect':{'ping':25,'pong':true}}";
    private static final String AT_4 = "'recoverable':true,'epoch':'e','offset':4";

    private RawConnection connection;

    /** Returns the client's first command. */
    private String connect() throws Exception {
        connection = accept();
        connection.upgrade();
        return heard();
    }

    private String heard() throws IOException {
        return connection.frame().payload().replace('"', '\'');
    }

    private void say(String... lines) throws IOException {
        connection.frame(RawConnection.TEXT, String.join("\n", lines).replace('\'', '"'));
    }

    /** Returns the command with which the client subscribed. */
    private String subscribe(String result) throws Exception {
        connect();
        say(CONNECTED);
        String command = heard();
        say("{'id':999999,'subscribe':{" + result + "}}");
        return command;
    }

    private void cut() throws IOException {
        connection.close();
        assertThat(next()).startsWith("broke");
    }

    @Test
    void aSessionDeliversOnlyItsChannelsDataAndMatchesAnswersById() throws Exception {
        Sender sender = twoWay("centrifugo: {channel: '${topic}', subscription-token: s}", "centrifugo: '${topic}'");
        assertThat(subscribe("")).endsWith("'subscribe':{'channel':'news','token':'s'}}");
        say(
                "{'push':{'channel':'other','pub':{'data':1}}}",
                "{}",
                "{'push':{'pub':{'data': {'a':[2]} ,'info':{}},'channel':'news'}}");
        expect("open", "{\"a\":[2]}");
        assertThat(heard()).isEqualTo("{}");

        for (int ticket = 1; ticket <= 3; ticket++) {
            publish(sender, "{\"a\":1}", ticket);
            assertThat(heard())
                    .isEqualTo("{'id':100000" + ticket + ",'publish':{'channel':'news','data':'{\\'a\\':1}'}}");
        }
        say(
                "{'id':1000003,'publish':{}}",
                "{'id':1000001,'error':{'code':103,'message':'denied'}}",
                "{'id':1000002,'error':{'code':100,'message':'oops'}}");
        expect(
                "acknowledged 3",
                "refused: the server answered code 103 (denied)",
                "unanswered: the server answered code 100 (oops)");
    }

    @Test
    void aClientRecoversFromItsLastPublicationAndReportsWhatItCannot() throws Exception {
        twoWay("centrifugo: a", "centrifugo: a");
        subscribe(AT_4);
        say("{'push':{'channel':'a','pub':{'data':5,'offset':5}}}");
        expect("open", "5");
        cut();

        assertThat(
                        subscribe(
                                "'recoverable':true,'epoch':'e','offset':5,'was_recovering':true,'recovered':true,'publications':[{'data':6,'offset':6}]"))
                .endsWith("'recover':true,'offset':5,'epoch':'e'}}");
        expect("6", "back");
        say("{'push':{'channel':'a','unsubscribe':{'code':2500,'reason':'insufficient state'}}}");
        assertThat(heard()).contains("'offset':6");
        say("{'id':999999,'subscribe':{'recoverable':true,'epoch':'e','offset':9,'was_recovering':true}}");
        expect("gap of 3");
        cut();

        assertThat(subscribe("'recoverable':true,'epoch':'new','offset':20,'was_recovering':true"))
                .contains("'offset':9");
        expect("gap of -1", "back");
    }

    @Test
    void recoveryCanBeTurnedOff() throws Exception {
        twoWay("centrifugo: {channel: a, recover: false}", "centrifugo: a");
        subscribe(AT_4);
        expect("open");
        cut();

        assertThat(subscribe(AT_4)).endsWith("{'channel':'a'}}");
    }

    @Test
    void aSubscriptionThatTheTokenGivesIsRecoveredOnConnecting() throws Exception {
        twoWay("centrifugo: {channel: a, token: t}", "centrifugo: a");
        assertThat(connect()).contains("'token':'t'");
        say("{'id':999998,'connect':{'subs':{'a':{" + AT_4 + "}}}}");
        expect("open");
        cut();

        assertThat(connect()).endsWith("'subs':{'a':{'recover':true,'offset':4,'epoch':'e'}}}}");
    }

    @Test
    void aSignedTokenNamesItsUser() throws Exception {
        twoWay("centrifugo: {channel: a, hmac-secret: s, user: 'u${client}'}", "centrifugo: a");

        assertThat(new String(Base64.getUrlDecoder().decode(connect().split("\\.", -1)[1]), UTF_8))
                .isEqualTo("{\"sub\":\"u1\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'id':999998,'error':{'code':109,'message':'expired'}}             | refused the connection with code 109 (expired)
            {'id':999999,'error':{'code':103,'message':'denied'}}              | refused the subscription with code 103 (denied)
            {'push':{'channel':'a','unsubscribe':{'code':2000,'reason':'no'}}} | ended the subscription with code 2000 (no)
            {'push':{'disconnect':{'code':3001,'reason':'shutdown'}}}          | ended the session with code 3001 (shutdown)
            {'push':[]}                                                        | sent a frame that is not Centrifugo's JSON
            """)
    void aClientThatCannotGetInSaysWhy(String answer, String cause) throws Exception {
        twoWay("centrifugo: a", "centrifugo: a");
        connect();
        say(answer);

        expect("failed: the server " + cause);
    }
}
