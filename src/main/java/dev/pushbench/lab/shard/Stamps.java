package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.Payloads;
import java.util.List;

/** Makes and names the messages of a run. */
record Stamps(Payloads payloads, List<Integer> publisherNumbers) {
    /** As in {@code ${client}}; empty for a publisher that the run does not have. */
    String nameOf(int publisher) {
        return publisher < publisherNumbers.size() ? String.valueOf(publisherNumbers.get(publisher)) : "";
    }
}
