/** The servlet engine: the routes on Tomcat. */
@NullMarked
package dev.pushbench.server.servlet;

import org.jspecify.annotations.NullMarked;
