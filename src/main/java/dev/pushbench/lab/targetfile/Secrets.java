package dev.pushbench.lab.targetfile;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a target's secrets out of any text that is about to be shown or stored. */
public final class Secrets {
    private static final String HIDDEN = "***";
    private static final int SHORT = 4;
    private static final String TELLING_WORDS =
            "authorization|cookie|token|secret|passw(?:or)?d|passcode|credentials?|signature|jwt|api[-_]?key|access[-_]?key";
    private static final Pattern TELLING_NAME = Pattern.compile("(?i)" + TELLING_WORDS + "|auth|key|pass|session");

    /** What follows such a word in a header, a query, JSON or a command line. */
    private static final Pattern NAMED_VALUE = Pattern.compile("(?i)((?:(?:" + TELLING_WORDS + "|\\bkey|\\bauth)"
            + "(?:\\\\?\"\\h?:\\h?\\\\?\"|=\"?|:(?!\\h))|--[\\w.-]{0,40}(?:" + TELLING_WORDS + "|pass)\\h+"
            + "|authorization:\\h(?!(?:bearer|basic)\\h))(?:(?:bearer|basic)\\h)?|\\bbearer\\h"
            + "|authorization:\\hbasic\\h|://[^/:@\\s]{0,100}:(?=[^/@\\s]+@))([^\\s\"'&;,@\\\\]+)");

    private final Set<String> values = new HashSet<>();
    private final Set<String> beginnings = new HashSet<>();
    private final Set<Integer> lengths = new TreeSet<>(Comparator.reverseOrder());

    Secrets(Collection<String> secrets) {
        secrets.stream()
                // Hiding every small number would hide status codes and counts.
                .filter(secret -> !secret.isBlank() && !secret.matches("\\d{1,3}"))
                .flatMap(secret -> Stream.concat(
                        Stream.of(Template.Encoding.values()).map(encoding -> encoding.apply(secret)),
                        FramingRegistry.sessions().stream().map(framing -> framing.escape(secret))))
                .forEach(form -> {
                    values.add(form);
                    beginnings.add(form.substring(0, Math.min(2, form.length())));
                    lengths.add(form.length());
                });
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
        return values.isEmpty();
    }

    /** Hide first and shorten afterwards, since a secret that was cut is no longer recognised. */
    public String hide(String text) {
        StringBuilder shown = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            int length = secretAt(text, at);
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
            if (end <= text.length()
                    && values.contains(text.substring(at, end))
                    && (length >= SHORT || !(isInWord(text, at - 1) || isInWord(text, end)))) {
                return length;
            }
        }
        return 0;
    }

    private static boolean isInWord(String text, int at) {
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }
}
