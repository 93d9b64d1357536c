/** Audited actions for Gatling, which begin at {@link dev.pushbench.gatling.PushProtocol}, and the simulations. */
@NullMarked
package dev.pushbench.gatling;

import org.jspecify.annotations.NullMarked;
