package dev.pushbench.lab.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one script of a page: the chart library and our own files.
 *
 * @param hash by which the page's content security policy allows it, and no other
 */
record PageScript(String text, String hash) {
    static final PageScript STILL = of("chart.js", "figures.js", "tables.js");
    static final PageScript LIVE = of("chart.js", "figures.js", "tables.js", "live.js");
    static final String STYLES = uPlot("dist/uPlot.min.css");

    private static PageScript of(String... files) {
        String text = "\n/*\nuPlot\n\n" + uPlot("LICENSE") + "\n*/\n" + uPlot("dist/uPlot.iife.min.js")
                + Stream.of(files).map(Templates::text).collect(Collectors.joining("\n", "\n", ""));
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return new PageScript(text, "sha256-" + Base64.getEncoder().encodeToString(hash));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A WebJar has its version in its paths, and only the pom should name that. */
    private static String uPlot(String file) {
        String version = Templates.text("/META-INF/maven/org.webjars.npm/uplot/pom.properties")
                .replaceFirst("(?s).*\\bversion=(\\S+).*", "$1");
        return Templates.text("/META-INF/resources/webjars/uplot/" + version + "/" + file);
    }
}
