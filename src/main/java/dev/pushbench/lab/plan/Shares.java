package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Values of another syntax with a share for each, such as {@code ws:90%,long-poll:10%}. */
record Shares(Syntax values, String example) implements Syntax {
    static final Syntax PERCENTAGE = new Syntax.Quantity(Unit.SHARE, "0%", "100%");

    private static final int MOST = 50;

    @Override
    public String read(String text) {
        List<Share> shares = asWritten(text);
        Share.ofWhole(shares);
        return shares.stream()
                .map(share -> share.value() + ":" + Unit.SHARE.print(share.part()))
                .collect(Collectors.joining(","));
    }

    List<Share> parse(String text) {
        return Share.ofWhole(asWritten(text));
    }

    /** Without those whose share is zero. */
    private List<Share> asWritten(String text) {
        String[] items = text.strip().replaceAll("^\\{|}$", "").split("(?<!\\d),|,(?!\\d)", -1);
        if (items.length > MOST) {
            throw new LabException("there are " + items.length + " shares, and the most is " + MOST);
        }
        Map<String, Double> parts = new LinkedHashMap<>();
        for (String item : items) {
            String[] pair = item.split("[:=]", -1);
            if (pair.length != 2) {
                throw new LabException(Spelling.quote(item.strip()) + " is not a value with its share; write it as in {"
                        + example + "}");
            }
            String value = values.read(pair[0].strip());
            if (parts.put(value, Unit.SHARE.parse(PERCENTAGE.read(pair[1].strip()))) != null) {
                throw new LabException(Spelling.quote(value) + " has two shares");
            }
        }
        return parts.entrySet().stream()
                .filter(part -> part.getValue() > 0)
                .map(part -> new Share(part.getKey(), part.getValue()))
                .toList();
    }
}
