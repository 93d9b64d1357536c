package dev.pushbench.lab.client.framing;

import dev.pushbench.lab.client.ClientFixture;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.plan.TransportRegistry;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/** A client of a framing, whose server the test plays frame by frame. */
public abstract class FramingFixture extends ClientFixture {

    public static final int BINARY = 0x82;

    /** The client both subscribes and publishes. */
    public Sender twoWay(String subscribe, String publish) throws IOException {
        target("", "ws: {url: /, " + subscribe + "}", "publish: {" + publish + "}");
        return open(clients.twoWay(TransportRegistry.defaultSocket(), "news", this, this)
                .orElseThrow());
    }

    @Override
    public void publish(Sender sender, String message, int ticket) {
        super.publish(sender, message, ticket);
        loop.execute(sender::flush);
    }

    public boolean isReady(Sender sender) throws InterruptedException, ExecutionException {
        return loop.submit(sender::isReady).get();
    }
}
