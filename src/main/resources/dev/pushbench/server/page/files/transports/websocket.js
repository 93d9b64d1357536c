import { openWebSocket } from '../api.js';
import { converse } from './duplex.js';

/** @param {import('./index.js').Link} link */
export async function connectWebSocket(link) {
  return converse(openWebSocket(link.topic, { after: link.cursor(), ack: 'true' }), link);
}
