package dev.pushbench.lab.analysis;

/** What the contenders are given to do, apart from the number of clients. */
public record Workload(String scenario, String variant) {

    /** The power of the clients that the work grows with: in a chat or a mesh, everyone both sends and hears everyone. */
    int growth() {
        return scenario.equals("chat") || scenario.equals("mesh") ? 2 : 1;
    }

    /** Whether what matters is the cost over time, with the latency a side issue. */
    public boolean aboutCost() {
        return scenario.equals("connections") || scenario.equals("echo");
    }
}
