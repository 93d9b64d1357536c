package dev.pushbench.server.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.TopicLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apiguardian.api.API;

/** The framings of the messages' JSON. Encoding only copies: the JSON itself was made when it was published. */
public enum WireFormat {
    /** Unmasked text frames. */
    WEBSOCKET,
    /** The same, with each message compressed by itself. */
    DEFLATED_WEBSOCKET,
    /** Server-sent events, for the HTTP codec to frame. */
    EVENTS,
    /** Server-sent events inside one HTTP/1.1 chunk. */
    CHUNKED_EVENTS,
    /** The body of a poll's reply. */
    POLL,
    /** One message or notice a line. */
    LINES;

    private static final int STREAM_BATCH_BYTES = 64 * 1024;
    private static final int POLL_REPLY_BYTES = 1024 * 1024;
    private static final int FRAMING_BYTES_PER_MESSAGE = 12;
    private static final int FRAMING_BYTES_PER_BATCH = 64;
    private static final int BYTES_PER_NOTICE = 192;
    private static final int FINAL_TEXT_FRAME = 0x81;
    private static final int COMPRESSED = 0x40;
    private static final byte[] ID_FIELD = "id:".getBytes(US_ASCII);
    private static final byte[] DATA_FIELD = "\ndata:".getBytes(US_ASCII);

    private static final byte[] EVENT_END = "\n\n".getBytes(US_ASCII);

    /** Reads as much as belongs in one write. */
    public Slice read(TopicLog log, Start start, int maxMessages) {
        return log.read(start, maxMessages, this == POLL ? POLL_REPLY_BYTES : STREAM_BATCH_BYTES);
    }

    public Batch encode(Slice slice, ByteBufAllocator allocator) {
        return encode(List.of(), slice, allocator);
    }

    /** The first write of a stream: {@code ready}, then the slice. */
    public Batch encodeOpening(Slice slice, ByteBufAllocator allocator) {
        return encode(List.of(Notice.ready(slice.from())), slice, allocator);
    }

    /** Writes {@link #EVENTS} straight from the log's arrays, for a stream whose writes block. */
    @API(status = INTERNAL)
    public static void streamEvents(OutputStream out, Slice slice, boolean opening) throws IOException {
        if (opening) {
            out.write(eventOf(Notice.ready(slice.from())).getBytes(US_ASCII));
        }
        if (slice.gap() != null) {
            out.write(eventOf(Notice.of(slice.gap())).getBytes(US_ASCII));
        }
        for (Message message : slice.messages()) {
            out.write(ID_FIELD);
            out.write(message.json(), Message.ID_OFFSET, message.idLength());
            out.write(DATA_FIELD);
            out.write(message.json());
            out.write(EVENT_END);
        }
    }

    private static String eventOf(Notice notice) {
        return "id:" + notice.cursor() + "\nevent:" + notice.name() + "\ndata:" + notice.json() + "\n\n";
    }

    private Batch encode(List<Notice> opening, Slice slice, ByteBufAllocator allocator) {
        List<Message> messages = slice.messages();
        List<Notice> notices = opening;
        if (slice.gap() != null) {
            notices = new ArrayList<>(opening);
            notices.add(Notice.of(slice.gap()));
        }
        ByteBuf out = allocator.directBuffer(sizeOf(slice) + notices.size() * BYTES_PER_NOTICE);
        switch (this) {
            case WEBSOCKET -> writeFrames(out, notices, messages);
            case DEFLATED_WEBSOCKET -> writeDeflatedFrames(out, notices, messages);
            case EVENTS -> writeEvents(out, notices, messages);
            case CHUNKED_EVENTS -> writeChunk(out, notices, messages);
            case LINES -> writeLines(out, notices, messages);
            case POLL -> writeReply(out, slice.cursor(), notices, messages);
        }
        long arrivalNanos = messages.isEmpty() ? 0 : messages.get(0).arrivalNanos();
        return new Batch(out, messages.size(), slice.gap(), slice.position(), arrivalNanos);
    }

    /** At least the bytes of a slice's messages in any format. */
    static int sizeOf(Slice slice) {
        int bytes = FRAMING_BYTES_PER_BATCH;
        for (Message message : slice.messages()) {
            bytes += sizeOf(message);
        }
        return bytes;
    }

    /** How many of a slice's first messages fit into so many bytes. */
    static int countWithin(Slice slice, int bytes) {
        int count = 0;
        int left = bytes - FRAMING_BYTES_PER_BATCH;
        for (Message message : slice.messages()) {
            left -= sizeOf(message);
            if (left < 0) {
                break;
            }
            count++;
        }
        return count;
    }

    private static int sizeOf(Message message) {
        return message.json().length + message.idLength() + FRAMING_BYTES_PER_MESSAGE;
    }

    private static void writeFrames(ByteBuf out, List<Notice> notices, List<Message> messages) {
        for (Notice notice : notices) {
            writeFrame(out, notice.json().getBytes(US_ASCII));
        }
        for (Message message : messages) {
            writeFrame(out, message.json());
        }
    }

    private static void writeDeflatedFrames(ByteBuf out, List<Notice> notices, List<Message> messages) {
        writeFrames(out, notices, List.of());
        for (Message message : messages) {
            writeFrame(out, message.json(), MessageDeflater.alone(message.json()));
        }
    }

    /** The payload is the {@code plain} array itself, or its compressed form. */
    static void writeFrame(ByteBuf out, byte[] plain, byte[] payload) {
        int start = out.writerIndex();
        writeFrame(out, payload);
        if (payload != plain) {
            out.setByte(start, FINAL_TEXT_FRAME | COMPRESSED);
        }
    }

    private static void writeFrame(ByteBuf out, byte[] payload) {
        out.writeByte(FINAL_TEXT_FRAME);
        if (payload.length < 126) {
            out.writeByte(payload.length);
        } else if (payload.length <= 0xffff) {
            out.writeByte(126).writeShort(payload.length);
        } else {
            out.writeByte(127).writeLong(payload.length);
        }
        out.writeBytes(payload);
    }

    private static void writeLines(ByteBuf out, List<Notice> notices, List<Message> messages) {
        for (Notice notice : notices) {
            out.writeCharSequence(notice.json() + "\n", US_ASCII);
        }
        for (Message message : messages) {
            out.writeBytes(message.json()).writeByte('\n');
        }
    }

    private static void writeEvents(ByteBuf out, List<Notice> notices, List<Message> messages) {
        for (Notice notice : notices) {
            out.writeCharSequence(eventOf(notice), US_ASCII);
        }
        for (Message message : messages) {
            out.writeBytes(ID_FIELD).writeBytes(message.json(), Message.ID_OFFSET, message.idLength());
            out.writeBytes(DATA_FIELD).writeBytes(message.json()).writeBytes(EVENT_END);
        }
    }

    /** Leaves room for the longest size line, and fills in the real one from the right once the size is known. */
    private static void writeChunk(ByteBuf out, List<Notice> notices, List<Message> messages) {
        int room = "ffffffff\r\n".length();
        out.writerIndex(room);
        writeEvents(out, notices, messages);
        String sizeLine = Integer.toHexString(out.writerIndex() - room) + "\r\n";
        out.readerIndex(room - sizeLine.length()).setCharSequence(out.readerIndex(), sizeLine, US_ASCII);
        out.writeByte('\r').writeByte('\n');
    }

    private static void writeReply(ByteBuf out, Cursor cursor, List<Notice> gaps, List<Message> messages) {
        out.writeCharSequence("{\"cursor\":\"" + cursor + "\",\"messages\":[", US_ASCII);
        for (int i = 0; i < messages.size(); i++) {
            if (i > 0) {
                out.writeByte(',');
            }
            out.writeBytes(messages.get(i).json());
        }
        out.writeCharSequence(gaps.isEmpty() ? "]}" : "],\"gap\":" + gaps.get(0).json() + "}", US_ASCII);
    }
}
