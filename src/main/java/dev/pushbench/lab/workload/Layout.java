package dev.pushbench.lab.workload;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** What must be known of a whole run before its participants and publishers can be numbered. */
final class Layout {
    private final List<Integer> sizes;
    private final int[] firstNumbers;
    private final int publishers;

    /** By topic, the publishers who join later on it and on all before it. */
    private final NavigableMap<Integer, Integer> newcomersUpTo = new TreeMap<>();

    /** Takes each group's size and role, the publishers that were declared, and by topic those who join later. */
    Layout(List<Integer> sizes, List<Group.Role> roles, int declared, SortedMap<Integer, Integer> newcomers) {
        this.sizes = sizes;
        this.firstNumbers = new int[sizes.size()];
        int next = 1;
        for (boolean clients : List.of(true, false)) {
            for (int group = 0; group < sizes.size(); group++) {
                if ((roles.get(group) == Group.Role.CLIENT) == clients) {
                    firstNumbers[group] = next;
                    next += sizes.get(group);
                }
            }
        }
        int joined = 0;
        for (Map.Entry<Integer, Integer> topic : newcomers.entrySet()) {
            joined += topic.getValue();
            newcomersUpTo.put(topic.getKey(), joined);
        }
        this.publishers = declared + joined;
    }

    int size(int group) {
        return sizes.get(group);
    }

    int firstNumber(int group) {
        return firstNumbers[group];
    }

    int publishers() {
        return publishers;
    }

    int newcomersBefore(int topic) {
        Map.Entry<Integer, Integer> earlier = newcomersUpTo.lowerEntry(topic);
        return earlier == null ? 0 : earlier.getValue();
    }

    /** With no box for each of millions of numbers. */
    static List<Integer> asList(int[] numbers) {
        return new AbstractList<>() {
            @Override
            public Integer get(int index) {
                return numbers[index];
            }

            @Override
            public int size() {
                return numbers.length;
            }
        };
    }
}
