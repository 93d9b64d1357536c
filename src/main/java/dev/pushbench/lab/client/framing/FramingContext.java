package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.InputBudget;
import org.apiguardian.api.API;

/**
 * The layers around one codec.
 *
 * @param budget must be charged for what the codec holds between two frames
 * @param opened lets the layer above begin to send
 */
@API(status = INTERNAL)
public record FramingContext(InputBudget budget, FrameChannel below, FrameListener above, Runnable opened) {}
