/** What a request means and whether it is allowed, on any web server: routes, parsing, access, limits and errors. */
@NullMarked
package dev.pushbench.server.request;

import org.jspecify.annotations.NullMarked;
