/** @import { Link } from './index.js' */

/**
 * Serves a link over a WebSocket or what looks like one. The server must have been asked for acks.
 *
 * @param {Pick<WebSocket | RTCDataChannel, 'send' | 'close' | 'onmessage' | 'onclose'>} channel
 * @param {Link} link
 * @returns {Promise<never>}
 */
export function converse(channel, link) {
  /** @type {{resolve: (value: void) => void, reject: (error: Error) => void}[]} */
  const unacknowledged = [];

  /** @param {string} text */
  const send = (text) =>
    new Promise((resolve, reject) => {
      channel.send(text);
      unacknowledged.push({ resolve, reject });
    });

  /** @type {string[]} a message that is too large for a data channel comes in parts */
  const parts = [];

  return new Promise((_, reject) => {
    /** @param {string} [reason] */
    const end = (reason) => {
      const error = new Error(reason || 'The connection ended');
      channel.close();
      unacknowledged.splice(0).forEach((publish) => publish.reject(error));
      reject(error);
    };
    channel.onclose = (/** @type {Event & {reason?: string}} */ event) => end(event.reason);
    link.signal.addEventListener('abort', () => end());

    channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
      const item = JSON.parse(data);
      switch (item.notice) {
        case 'ready':
          link.onItem(item);
          link.onOpen(send);
          break;
        case 'ack':
          unacknowledged.shift()?.resolve();
          break;
        case 'part':
          if (parts.push(item.data) === item.count) {
            link.onItem({ id: item.id, data: parts.splice(0).join('') });
          }
          break;
        case 'closed':
          end(item.reason);
          break;
        default:
          link.onItem(item);
      }
    };
  });
}
