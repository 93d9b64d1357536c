/** The live page and the OpenAPI description. */
@NullMarked
package dev.pushbench.server.page;

import org.jspecify.annotations.NullMarked;
