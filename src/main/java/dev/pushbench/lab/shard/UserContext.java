package dev.pushbench.lab.shard;

import io.netty.channel.EventLoop;

/**
 * What the parts of one virtual user share.
 *
 * @param number as in {@code ${client}}
 */
record UserContext(int number, EventLoop loop, Outages outages, RunState state, Statistics statistics) {}
