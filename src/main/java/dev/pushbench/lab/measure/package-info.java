/** The instrument: schedules, stamps, ledgers and histograms, with no sockets and no clock of its own. */
@NullMarked
package dev.pushbench.lab.measure;

import org.jspecify.annotations.NullMarked;
