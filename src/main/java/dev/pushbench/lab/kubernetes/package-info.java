/** Prints what Kubernetes needs to run a plan on workers. It contacts no cluster. */
@NullMarked
package dev.pushbench.lab.kubernetes;

import org.jspecify.annotations.NullMarked;
