/** Shows a result: on the console, as one HTML page, and as files for papers and pull requests. */
@NullMarked
package dev.pushbench.lab.report;

import org.jspecify.annotations.NullMarked;
