/** Target files: how to talk to a push server, and where its cost comes from. Nothing here opens a socket. */
@NullMarked
package dev.pushbench.lab.targetfile;

import org.jspecify.annotations.NullMarked;
