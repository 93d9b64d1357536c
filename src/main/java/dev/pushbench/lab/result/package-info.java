/** The stored result, which is the one source of every table and report. A figure that was not measured is null here and absent in the file, never zero. */
@NullMarked
package dev.pushbench.lab.result;

import org.jspecify.annotations.NullMarked;
