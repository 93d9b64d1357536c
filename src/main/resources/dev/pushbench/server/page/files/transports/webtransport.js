import { Refusal, address, getJson } from '../api.js';
import { converse } from './duplex.js';
import { Unavailable } from './unavailable.js';

/** @import { Link } from './index.js' */

/** @type {[RegExp, string][]} the details of the server's 501, and each in plain words */
const REASONS = [
  [/turned off/, 'This server has WebTransport turned off'],
  [/pushbench\.engine/, "This server's engine has no WebTransport"],
  [/native QUIC library/, 'This server cannot load its QUIC library'],
];

/**
 * Takes the messages on one reliable stream, since a cursor needs them in order.
 *
 * @param {Link} link
 * @returns {Promise<never>}
 */
export async function connectWebTransport(link) {
  const { url, selfSigned, certificateHash } = await locate(link.signal);
  link.signal.throwIfAborted();
  const value = Uint8Array.from(certificateHash.match(/../g), (/** @type {string} */ hex) => parseInt(hex, 16));
  const session = new WebTransport(
    address(`${url}/topics/${link.topic}/webtransport`, { after: link.cursor(), ack: 'true' }),
    selfSigned ? { serverCertificateHashes: [{ algorithm: 'sha-256', value }] } : {},
  );
  const channel = { close: () => session.close() };
  const conversation = converse(channel, link);
  // A stream fails only with its session, which knows the cause.
  carry(session, channel).catch(() => {});
  session.ready.then(
    () => session.closed.catch(() => ({})).then((ending) => channel.onclose(ending)),
    () => channel.onclose({ reason: 'UDP does not get through to the server, or it refused the session' }),
  );
  return conversation;
}

export async function tryWebTransport() {
  await locate();
}

/** @param {AbortSignal} [signal] */
async function locate(signal) {
  if (!('WebTransport' in window)) {
    throw new Unavailable(isSecureContext ? 'This browser has no WebTransport' : 'WebTransport needs HTTPS or loopback');
  }
  try {
    return await getJson('webtransport', {}, signal);
  } catch (error) {
    throw error instanceof Refusal && error.status === 501 ? Unavailable.of(error, REASONS, 'WebTransport') : error;
  }
}

/**
 * Makes a session's two streams of lines look like a WebSocket.
 *
 * @param {WebTransport} session
 * @param {{send?: (data: string) => void, onmessage?: (event: {data: string}) => void}} channel
 */
async function carry(session, channel) {
  await session.ready;
  const writer = (await session.createBidirectionalStream()).writable.getWriter();
  channel.send = (data) => writer.write(new TextEncoder().encode(`${JSON.stringify({ data })}\n`)).catch(() => {});

  const { value: stream } = await session.incomingUnidirectionalStreams.getReader().read();
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    lines.forEach((data) => channel.onmessage({ data }));
  }
}
