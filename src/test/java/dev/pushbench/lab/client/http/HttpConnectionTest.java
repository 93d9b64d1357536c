package dev.pushbench.lab.client.http;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.RawConnection;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import org.junit.jupiter.api.Test;

class HttpConnectionTest extends ClientFixture implements HttpConnection.Listener {
    @Test
    void lateWordOfAnIdleConnectionsEndDoesNotFailTheNextRequest() throws Exception {
        target("");
        ClientContext client = context();
        Endpoint to = client.route(client.protocol().longPoll().route()).get();
        HttpConnection connection = new HttpConnection(client.connector(), to);
        Channel idle = loop.submit(connection::open).get().get();
        accept();

        loop.execute(() -> {
            idle.close();
            connection.send(client.requests().request(HttpMethod.GET, to, Unpooled.EMPTY_BUFFER), this);
        });
        RawConnection second = accept();
        second.request();
        second.reply(200, "");

        expect("answered 200");
    }

    @Override
    public void answered(FullHttpResponse response) {
        events.add("answered " + response.status().code());
    }

    @Override
    public void failed(Throwable cause) {
        events.add("failed: " + cause);
    }

    @Override
    public void resending(Throwable cause) {
        events.add("resending: " + cause);
    }
}
