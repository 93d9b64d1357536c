/** What a report says, as sentences, tables and charts. The packages below this one write it out. */
@NullMarked
package dev.pushbench.lab.report;

import org.jspecify.annotations.NullMarked;
