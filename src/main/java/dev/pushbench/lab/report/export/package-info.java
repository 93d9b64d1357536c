/** Writes a result's folder: the page, Markdown, figures, CSV tables and histogram logs. */
@NullMarked
package dev.pushbench.lab.report.export;

import org.jspecify.annotations.NullMarked;
