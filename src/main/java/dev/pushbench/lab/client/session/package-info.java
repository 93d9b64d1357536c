/** What transports share to stay subscribed: attempts, reconnects, cursors and notices of gaps. */
@NullMarked
package dev.pushbench.lab.client.session;

import org.jspecify.annotations.NullMarked;
