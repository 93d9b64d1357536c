package dev.pushbench.lab.targetfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Text with variables, each encoded for the place where it stands. */
public final class Template {
    static final String MESSAGE = "message";

    private final List<Piece> pieces;

    /**
     * Literal text if it has no encoding, and otherwise a variable's name.
     *
     * @param raw whether the literal text has one character for each byte
     */
    record Piece(String text, @Nullable UnaryOperator<String> encoding, boolean raw) {

        Piece(String text, @Nullable UnaryOperator<String> encoding) {
            this(text, encoding, false);
        }

        String render(Variables variables) {
            return encoding == null ? text : encoding.apply(variables.get(text));
        }

        boolean isMessage() {
            return encoding != null && text.equals(MESSAGE);
        }
    }

    /** What goes before and after the message. */
    @API(status = INTERNAL)
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy for each message would cost.
    public record Halves(byte[] before, byte[] after) {}

    enum Encoding implements UnaryOperator<String> {
        PLAIN,
        URL,
        JSON;

        @Override
        public String apply(String value) {
            return switch (this) {
                case PLAIN -> value;
                case URL -> URLEncoder.encode(value, UTF_8).replace("+", "%20");

                case JSON -> {
                    StringBuilder escaped = new StringBuilder();
                    JsonStringEncoder.getInstance().quoteAsString(value, escaped);
                    yield escaped.toString();
                }
            };
        }
    }

    Template(List<Piece> pieces) {
        this.pieces = List.copyOf(pieces);
    }

    @API(status = INTERNAL)
    public static Template literal(String text) {
        return new Template(List.of(new Piece(text, null)));
    }

    static Template binary(byte[] bytes) {
        return new Template(List.of(new Piece(new String(bytes, ISO_8859_1), null, true)));
    }

    @API(status = INTERNAL)
    public Template plus(Template next) {
        return new Template(Stream.concat(pieces.stream(), next.pieces.stream()).toList());
    }

    @API(status = INTERNAL)
    public Template plus(String literal) {
        return plus(literal(literal));
    }

    /** With its own text escaped in one way, and the values of its variables in another. */
    @API(status = INTERNAL)
    public Template escaped(UnaryOperator<String> text, UnaryOperator<String> values) {
        return new Template(pieces.stream()
                .map(piece -> piece.encoding == null
                        ? new Piece(text.apply(piece.text), null, piece.raw)
                        : new Piece(piece.text, values))
                .toList());
    }

    long messages() {
        return pieces.stream().filter(Piece::isMessage).count();
    }

    /** Whether it is that variable and nothing else. */
    public boolean is(String variable) {
        return pieces.size() == 1
                && pieces.get(0).encoding != null
                && pieces.get(0).text.equals(variable);
    }

    public String render(Variables variables) {
        return render(pieces.stream(), variables.frozen());
    }

    /** Whether any of those that are there has the variable. */
    @API(status = INTERNAL)
    public static boolean anyUses(String variable, @Nullable Template... templates) {
        return Stream.of(templates).anyMatch(template -> template != null && template.uses(variable));
    }

    /** Whether the variable stands anywhere in it. */
    public boolean uses(String variable) {
        return pieces.stream().anyMatch(piece -> piece.encoding != null && piece.text.equals(variable));
    }

    /** The names of its variables. */
    @API(status = INTERNAL)
    public Stream<String> variables() {
        return pieces.stream().filter(piece -> piece.encoding != null).map(Piece::text);
    }

    /** Whether it must be filled in anew each time that it is sent. */
    @API(status = INTERNAL)
    public boolean varies() {
        return variables().anyMatch(Variables::changes);
    }

    @API(status = INTERNAL)
    public boolean usesSaved() {
        return variables().anyMatch(name -> name.startsWith(Variables.SAVED));
    }

    /** The text up to the first saved value. */
    String beforeSaved(Variables variables) {
        return render(
                pieces.stream().takeWhile(piece -> piece.encoding == null || !piece.text.startsWith(Variables.SAVED)),
                variables);
    }

    /** Whether it holds bytes that may be no text. */
    @API(status = INTERNAL)
    public boolean isBinary() {
        return pieces.stream().anyMatch(Piece::raw);
    }

    /** Its text is in UTF-8. */
    @API(status = INTERNAL)
    public byte[] bytes(Variables variables) {
        return bytes(pieces.stream(), variables.frozen());
    }

    /** If it has no message, all of it comes before. */
    @API(status = INTERNAL)
    public Halves around(Variables variables) {
        Variables now = variables.frozen();
        return new Halves(
                bytes(pieces.stream().takeWhile(piece -> !piece.isMessage()), now),
                bytes(pieces.stream().dropWhile(piece -> !piece.isMessage()).skip(1), now));
    }

    private static byte[] bytes(Stream<Piece> some, Variables variables) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        some.forEach(piece -> bytes.writeBytes(piece.render(variables).getBytes(piece.raw ? ISO_8859_1 : UTF_8)));
        return bytes.toByteArray();
    }

    /** The message as its place needs it. */
    public String encodeMessage(String message) {
        return render(pieces.stream().filter(Piece::isMessage), name -> message);
    }

    public String beforeMessage(Variables variables) {
        return render(pieces.stream().takeWhile(piece -> !piece.isMessage()), variables);
    }

    public String afterMessage(Variables variables) {
        return render(pieces.stream().dropWhile(piece -> !piece.isMessage()).skip(1), variables);
    }

    private static String render(Stream<Piece> some, Variables variables) {
        StringBuilder text = new StringBuilder();
        some.forEach(piece -> text.append(piece.render(variables)));
        return text.toString();
    }
}
