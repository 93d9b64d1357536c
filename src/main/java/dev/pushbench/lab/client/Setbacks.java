package dev.pushbench.lab.client;

/** @deprecated use {@link RecoveryListener} */
@Deprecated
public interface Setbacks extends RecoveryListener {
    Setbacks IGNORED = new Setbacks() {
        @Override
        public void cutOff(String cause) {}

        @Override
        public void back(long nanosAway) {}

        @Override
        public void retried(String cause) {}
    };

    @Override
    void cutOff(String cause);

    @Override
    void back(long nanosAway);

    @Override
    void retried(String cause);
}
