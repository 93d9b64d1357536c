import { address, noAnswer, request } from '../api.js';
import { wait } from '../wait.js';

/** @import { Link } from './index.js' */

/** The server cuts a reply short at either. */
const FULL_REPLY = { messages: 1000, bytes: 2 ** 20 };

/**
 * @param {Link} link
 * @returns {Promise<never>}
 */
export async function connectLongPoll(link) {
  // The first request does not wait, so that a quiet topic also shows as connected.
  await poll(link, 'long-poll', { timeout: '0' });
  link.onOpen();
  for (;;) {
    await poll(link, 'long-poll');
  }
}

/**
 * @param {Link} link
 * @returns {Promise<never>}
 */
export async function connectShortPoll(link) {
  let wasFull = await poll(link, 'poll');
  link.onOpen();
  for (;;) {
    await wait(wasFull ? 0 : link.pollInterval(), link.signal);
    wasFull = await poll(link, 'poll');
  }
}

/**
 * @param {Link} link
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @returns {Promise<boolean>} whether the reply was full, so that more may be waiting
 */
async function poll(link, route, query) {
  const url = address(`topics/${link.topic}/${route}`, { ...query, after: link.cursor() });
  const body = await read(await request(url, { signal: link.signal }), link).catch(noAnswer);
  const reply = JSON.parse(body);
  if (reply.gap) {
    link.onItem(reply.gap);
  }
  reply.messages.forEach(link.onItem);
  link.onItem({ notice: 'ready', cursor: reply.cursor });
  return reply.messages.length === FULL_REPLY.messages || body.length > FULL_REPLY.bytes;
}

/**
 * Piece by piece, so that a long reply on a slow network is not taken for silence.
 *
 * @param {Response} response
 * @param {Link} link
 */
async function read(response, link) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let body = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    link.onBytes();
    body += decoder.decode(piece.value, { stream: true });
  }
  return body;
}
