package dev.pushbench.lab.targetfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Text with variables, each encoded for the place where it stands. */
public final class Template {
    static final String MESSAGE = "message";
    private static final Pattern UNESCAPED_FOR_STOMP = Pattern.compile("\\\\[\\\\cnr]?|:");

    private final List<Piece> pieces;

    /** Literal text if it has no encoding, and otherwise a variable's name. */
    record Piece(String text, @Nullable Encoding encoding) {
        boolean isMessage() {
            return encoding != null && text.equals(MESSAGE);
        }
    }

    enum Encoding {
        PLAIN,
        URL,
        JSON,
        STOMP;

        String apply(String value) {
            return switch (this) {
                case PLAIN -> value;
                case URL -> URLEncoder.encode(value, UTF_8).replace("+", "%20");
                case STOMP -> value.replace("\\", "\\\\").replace(":", "\\c");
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

    static Template literal(String text) {
        return new Template(List.of(new Piece(text, null)));
    }

    Template plus(Template next) {
        return new Template(Stream.concat(pieces.stream(), next.pieces.stream()).toList());
    }

    Template plus(String literal) {
        return plus(literal(literal));
    }

    /** Escaped for a STOMP header. An escape that the file has already written stays as it is. */
    Template asStompHeader() {
        return new Template(pieces.stream()
                .map(piece -> piece.encoding != null
                        ? new Piece(piece.text, Encoding.STOMP)
                        : new Piece(
                                UNESCAPED_FOR_STOMP
                                        .matcher(piece.text)
                                        .replaceAll(found -> Matcher.quoteReplacement(
                                                found.group().length() > 1
                                                        ? found.group()
                                                        : Encoding.STOMP.apply(found.group()))),
                                null))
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
        return render(pieces.stream(), variables);
    }

    /** Whether the variable stands anywhere in it. */
    public boolean uses(String variable) {
        return pieces.stream().anyMatch(piece -> piece.encoding != null && piece.text.equals(variable));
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
        some.forEach(piece ->
                text.append(piece.encoding == null ? piece.text : piece.encoding.apply(variables.get(piece.text))));
        return text.toString();
    }
}
