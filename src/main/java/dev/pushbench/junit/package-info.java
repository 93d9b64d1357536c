/**
 * Delivery tests of your own service, from JUnit 5 or 6 or any other framework. Start at {@link
 * dev.pushbench.junit.Load}.
 */
@NullMarked
package dev.pushbench.junit;

import org.jspecify.annotations.NullMarked;
