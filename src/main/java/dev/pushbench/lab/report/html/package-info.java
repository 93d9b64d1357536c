/** Writes a document as one HTML page, and its charts as SVG. */
@NullMarked
package dev.pushbench.lab.report.html;

import org.jspecify.annotations.NullMarked;
