package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Takes a target's secrets out of any text that is about to be shown or stored. */
public final class Secrets {
    private static final String HIDDEN = "***";
    private static final int SHORT = 4;
    private static final int SHORTEST_PART = 8;
    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,3}");
    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|apikey|token) +");
    private static final Pattern ADDRESS = Pattern.compile("(?s)(?:(?:\\w+:)?//[^/?]*)?([/?].*)");
    private static final String TELLING_WORDS =
            "authorization|cookie|token|secret|passw(?:or)?d|passcode|credentials?|signature|jwt|ticket|api[-_]?key|access[-_]?key";
    private static final Pattern TELLING_NAME = Pattern.compile("(?i)" + TELLING_WORDS + "|auth|key|pass|session");

    /** What follows such a word in a header, a query, JSON or a command line. */
    private static final Pattern NAMED_VALUE = Pattern.compile("(?i)((?:(?:" + TELLING_WORDS + "|\\bkey|\\bauth)"
            + "(?:\\\\?\"\\h?:\\h?\\\\?\"|=\"?|:(?!\\h))|--[\\w.-]{0,40}(?:" + TELLING_WORDS + "|pass)\\h+"
            + "|authorization:\\h(?!(?:bearer|basic)\\h))(?:(?:bearer|basic)\\h)?|\\bbearer\\h"
            + "|authorization:\\hbasic\\h|://[^/:@\\s]{0,100}:(?=[^/@\\s]+@))([^\\s\"'&;,@\\\\]+)");

    private final Set<String> values = new HashSet<>();
    private final Set<String> beginnings = new HashSet<>();
    private final Set<Integer> lengths = new TreeSet<>(Comparator.reverseOrder());

    /** Null if the file saves no values. */
    private final @Nullable SecretFilter saved;

    Secrets(Collection<String> secrets, boolean mayGrow) {
        saved = mayGrow ? new SecretFilter() : null;
        secrets.stream().flatMap(Secrets::forms).forEach(form -> {
            values.add(form);
            beginnings.add(form.substring(0, Math.min(2, form.length())));
            lengths.add(form.length());
        });
    }

    /** These, and any that are added from now on. */
    Secrets growing() {
        return mayGrow() ? this : new Secrets(values, true);
    }

    private static Stream<String> forms(String secret) {
        // Hiding every small number would hide status codes and counts.
        return secret.isBlank() || SMALL_NUMBER.matcher(secret).matches()
                ? Stream.empty()
                : Stream.concat(
                                Stream.of(Template.Encoding.values()).map(encoding -> encoding.apply(secret)),
                                FramingRegistry.sessions().stream().map(framing -> framing.escape(secret)))
                        .distinct();
    }

    /** Hides a value that a client has saved, from now on. Any thread may call it. */
    @API(status = INTERNAL)
    public void addSaved(String value) {
        Stream.concat(Stream.of(value), parts(value)).flatMap(Secrets::forms).forEach(requireNonNull(saved)::add);
    }

    /** A request names a URL without its origin, and a server may log one parameter, or a token without its scheme. */
    private static Stream<String> parts(String value) {
        Matcher url = ADDRESS.matcher(value);
        if (!url.matches()) {
            return Stream.of(withoutScheme(value)).filter(token -> !token.equals(value));
        }
        String target = Addresses.fit(url.group(1));
        return Stream.concat(Stream.of(target), Stream.of(target.split("\\?|&[^=&]*=|(?<=\\?)[^=&]*=")))
                .filter(part -> part.length() >= SHORTEST_PART);
    }

    static String withoutScheme(String authorization) {
        return SCHEME.matcher(authorization).replaceFirst("");
    }

    /** Whether clients save values, so that text may hold a secret which is not yet known as one. */
    @API(status = INTERNAL)
    public boolean mayGrow() {
        return saved != null;
    }

    /** Whether a header, a field or an environment variable of that name is likely to hold a secret. */
    public static boolean isTelling(String name) {
        return TELLING_NAME.matcher(name).find();
    }

    /** The values in a text that its own words give away as secrets. */
    static Stream<String> namedIn(String text) {
        return NAMED_VALUE.matcher(text).results().map(found -> found.group(2));
    }

    public boolean isEmpty() {
        return values.isEmpty() && saved == null;
    }

    /** Hide first and shorten afterwards, since a secret that was cut is no longer recognised. */
    public String hide(String text) {
        StringBuilder shown = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            int length = Math.max(secretAt(text, at), savedAt(text, at));
            if (length > 0) {
                shown.append(HIDDEN);
                at += length;
            } else {
                shown.append(text.charAt(at++));
            }
        }
        return NAMED_VALUE.matcher(shown).replaceAll("$1" + HIDDEN);
    }

    private int secretAt(String text, int at) {
        if (!beginnings.contains(text.substring(at, Math.min(at + 2, text.length())))
                && !beginnings.contains(text.substring(at, at + 1))) {
            return 0;
        }
        for (int length : lengths) {
            int end = at + length;
            if (end <= text.length() && values.contains(text.substring(at, end)) && standsOut(text, at, length)) {
                return length;
            }
        }
        return 0;
    }

    private int savedAt(String text, int at) {
        int length = saved == null ? 0 : saved.longestAt(text, at);
        return length > 0 && standsOut(text, at, length) ? length : 0;
    }

    /** A short secret is hidden only where it is a word of its own. */
    private static boolean standsOut(String text, int at, int length) {
        return length >= SHORT || !(isInWord(text, at - 1) || isInWord(text, at + length));
    }

    private static boolean isInWord(String text, int at) {
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }
}
