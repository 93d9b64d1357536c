/** The lab: it loads a push server over the wire, audits what arrives and records what that cost. */
@NullMarked
package dev.pushbench.lab;

import org.jspecify.annotations.NullMarked;
