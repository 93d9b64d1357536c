/** HTTP as a browser speaks it: sockets, TLS, HTTP/2, cookies, redirects and content codings. */
@NullMarked
package dev.pushbench.lab.client.http;

import org.jspecify.annotations.NullMarked;
