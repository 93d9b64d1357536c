package dev.pushbench.lab.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small file that a person saved, whichever editor they used. */
public final class TextFile {
    private TextFile() {}

    /** The text with LF line ends and no byte order mark. */
    public static String read(Path file, int mostKilobytes) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(mostKilobytes * 1024 + 1);
        } catch (NoSuchFileException e) {
            throw new LabException(file + ": there is no such file", e);
        } catch (IOException e) {
            throw new LabException(file + ": cannot be read (" + e + ")", e);
        }
        if (bytes.length > mostKilobytes * 1024) {
            throw new LabException(file + ": the file is larger than the limit of " + mostKilobytes + " KB");
        }
        return decode(file, bytes).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    }

    private static String decode(Path file, byte[] bytes) {
        if (bytes.length >= 2 && (bytes[0] & 0xFE) == 0xFE && (bytes[0] ^ bytes[1]) == 1) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            // What older Windows editors call ANSI.
            Notices.add(file + " is not valid UTF-8, so it is read as Windows-1252.");
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
