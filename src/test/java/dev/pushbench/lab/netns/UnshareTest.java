package dev.pushbench.lab.netns;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class UnshareTest {
    @Test
    void anotherSystemIsToldWhatItLacks() {
        assertThatThrownBy(() -> Unshare.findLauncher("Mac OS X")).hasMessageContaining("only Linux");
    }

    @Test
    void aNetworkThatTheLabDidNotMakeIsLeftAlone() {
        assertThatThrownBy(Namespace::setUp).hasMessageContaining("this process is not in one");
    }
}
