/** GraphQL over WebSocket, in the protocol {@code graphql-transport-ws}. */
@NullMarked
package dev.pushbench.lab.client.framing.graphql;

import org.jspecify.annotations.NullMarked;
