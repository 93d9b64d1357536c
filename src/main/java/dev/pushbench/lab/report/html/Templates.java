package dev.pushbench.lab.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.pushbench.lab.report.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The HTML and SVG templates. Whatever they insert with two braces is escaped. */
final class Templates {
    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .emptyStringIsFalse(true)
            .withEscaper(text -> Escapers.HTML.escape(Text.printable(text)))
            .withLoader(Templates::open);
    private static final Map<String, Template> COMPILED = new ConcurrentHashMap<>();

    private Templates() {}

    static String render(String name, Object values) {
        return COMPILED.computeIfAbsent(name, Templates::compile).execute(values);
    }

    /** A file beside the templates, or anywhere on the class path if its name starts with a slash. */
    static String text(String file) {
        try (Reader source = open(file)) {
            StringWriter text = new StringWriter();
            source.transferTo(text);
            // A browser hashes a script after it has made the line ends uniform.
            return text.toString().replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Template compile(String name) {
        try (Reader source = open(name + ".mustache")) {
            return COMPILER.compile(source);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Reader open(String file) {
        return new InputStreamReader(requireNonNull(Templates.class.getResourceAsStream(file), file), UTF_8);
    }
}
