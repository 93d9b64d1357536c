/** Records a running process tree from outside, and puts no load on it. */
@NullMarked
package dev.pushbench.lab.monitor;

import org.jspecify.annotations.NullMarked;
