/** The lab as a language model behind a gateway: it sends stamped tokens, and audits what arrives of them. */
@NullMarked
package dev.pushbench.lab.source;

import org.jspecify.annotations.NullMarked;
