package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TargetNames;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens one client's connections, builds its requests, and words its troubles with no secret in them. */
record Dialer(
        Site site,
        EventLoop loop,
        Traffic traffic,
        Setbacks setbacks,
        Trunks trunks,
        Cookies cookies,
        @Nullable LastMile lastMile,
        @Nullable Transcript transcript) {
    static final int LARGEST_HEADERS = 64 << 10;
    private static final int LONGEST_QUOTE = 200;
    private static final int CONNECT_TIMEOUT_MILLIS = 30_000;
    private static final Pattern PROBLEM_DETAIL = Pattern.compile("\"detail\"\\s*:\\s*\"((?:[^\"\\\\]++|\\\\.)++)\"");
    private static final Scratch SCRATCH = new Scratch();

    Terms terms() {
        return site.terms;
    }

    /**
     * A socket or an HTTP/2 stream, which the handlers have joined by the time it is given. Only on the loop. Cancelling
     * the future closes what is under way.
     */
    Future<Channel> connect(Endpoint to, ChannelHandler... handlers) {
        Promise<Channel> opening = to.http2 ? trunks.openStream(this, to) : socket(to);
        return opening.addListener(opened -> {
            if (opened.isSuccess()) {
                ChannelPipeline pipeline = opening.getNow().pipeline();
                pipeline.addLast(to.http2 ? new Http2StreamFrameToHttpObjectCodec(false) : http1());
                pipeline.addLast(new Responses(site.budget));
                if (transcript != null) {
                    pipeline.addLast(transcript);
                }
                pipeline.addLast(handlers);
            }
        });
    }

    /** As lenient as browsers are about bare line feeds and a length that is stated twice. */
    private static ChannelHandler http1() {
        HttpDecoderConfig decoding = new HttpDecoderConfig()
                .setMaxChunkSize(InputBudget.LARGEST_MESSAGE)
                .setMaxHeaderSize(LARGEST_HEADERS)
                .setStrictLineParsing(false)
                .setAllowDuplicateContentLengths(true)
                .setUseRfc9112TransferEncoding(false);
        return new HttpClientCodec(decoding, false, false);
    }

    /** Completes when TCP and any TLS stand. */
    Promise<Channel> socket(Endpoint to) {
        Bootstrap bootstrap = new Bootstrap()
                .group(loop)
                .channel(Loops.CHANNEL)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                // Closing with a reset leaves no port in TIME_WAIT for the next run to miss.
                .option(ChannelOption.SO_LINGER, 0)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(traffic);
                        if (lastMile != null) {
                            lastMile.attach(channel);
                        }
                    }
                });
        Promise<Channel> connecting = HappyEyeballs.connect(bootstrap, loop, to);
        return to.tls == null ? connecting : new TlsOpening(to, site, loop.newPromise()).after(connecting);
    }

    FullHttpRequest request(HttpMethod method, Endpoint to, ByteBuf body) {
        FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, method, to.pathAndQuery, body);
        addHeaders(to, !method.equals(HttpMethod.GET), request.headers());
        return request;
    }

    /** A browser names its page's origin to any other origin, and to its own in all but a plain GET. */
    void addHeaders(Endpoint to, boolean alwaysWithOrigin, HttpHeaders headers) {
        headers.set(HttpHeaderNames.HOST, to.authority);
        if (terms().browserHeaders() && (alwaysWithOrigin || !to.origin.equals(site.pageOrigin))) {
            headers.set(HttpHeaderNames.ORIGIN, site.pageOrigin);
        }
        to.headers.forEach(headers::set);
        cookies.addTo(to, headers);
    }

    /** In lower case and without parameters; empty if the response states none. */
    static String mediaType(HttpResponse response) {
        String type = response.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        return type.split("[;,]", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** Copies the readable bytes to the start of an array that this thread uses again on its next call. */
    static byte[] bytesOf(ByteBuf buffer) {
        byte[] scratch = SCRATCH.atLeast(buffer.readableBytes());
        buffer.getBytes(buffer.readerIndex(), scratch, 0, buffer.readableBytes());
        return scratch;
    }

    String describe(Throwable failure) {
        return site.target.secrets().hide(LabException.describe(failure));
    }

    /** One line about an answer that was not the one hoped for. */
    String refusal(HttpResponseStatus status, ByteBuf body) {
        String answered = "the server answered " + status.code();
        if (status.code() == 401 && site.target.name().equals(TargetNames.OWN)) {
            return answered + " (the lab sends the token in PUSHBENCH_TOKEN)";
        }
        String text = body.toString(body.readerIndex(), Math.min(body.readableBytes(), LARGEST_HEADERS), UTF_8);
        Matcher detail = PROBLEM_DETAIL.matcher(text);
        // An error page says no more than its status does.
        return text.isBlank() || text.stripLeading().startsWith("<")
                ? answered
                : answered + " (" + quote(detail.find() ? detail.group(1) : text) + ")";
    }

    /** The start of something that the server sent, on one line. */
    String quote(String text) {
        String line = site.target
                .secrets()
                .hide(text.substring(0, Math.min(text.length(), LARGEST_HEADERS)))
                .replaceAll("[\\p{Cc}\\s]+", " ")
                .strip();
        return line.length() > LONGEST_QUOTE ? line.substring(0, LONGEST_QUOTE) + "..." : line;
    }
}
