/** One run: its clients, its phases and its verdict. */
@NullMarked
package dev.pushbench.lab.run;

import org.jspecify.annotations.NullMarked;
