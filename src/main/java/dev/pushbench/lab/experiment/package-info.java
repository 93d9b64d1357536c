/** A whole plan: its servers, its stored progress, resuming, and the capacity search. */
@NullMarked
package dev.pushbench.lab.experiment;

import org.jspecify.annotations.NullMarked;
