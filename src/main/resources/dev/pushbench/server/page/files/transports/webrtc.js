import { Refusal, address, request } from '../api.js';
import { wait } from '../wait.js';
import { converse } from './duplex.js';
import { Unavailable } from './unavailable.js';

/** @import { Link } from './index.js' */

const OPENING_MS = 10_000;

/** @type {[RegExp, string][]} the details of the server's 501, and each in plain words */
const REASONS = [
  [/turned off/, 'This server has WebRTC turned off'],
  [/pushbench\.engine/, "This server's engine has no WebRTC"],
  [/native library/, 'This server cannot load its WebRTC library'],
  [/loopback/, 'WebRTC needs a network, and this server is on none'],
];

/**
 * @param {Link} link
 * @returns {Promise<never>}
 */
export async function connectWebRtc(link) {
  const peer = newPeer();
  try {
    const channel = peer.createDataChannel('pushbench');
    return await Promise.race([converse(channel, link), negotiate(peer, link).then(() => failure(peer, channel))]);
  } finally {
    peer.close();
  }
}

/**
 * Only an offer shows whether the server can load its library. This one is withdrawn before any packet is sent.
 *
 * @param {string} topic
 */
export async function tryWebRtc(topic) {
  const peer = newPeer();
  try {
    peer.createDataChannel('pushbench');
    const answer = await offer(topic, { receive: 'false' }, (await peer.createOffer()).sdp);
    const session = answer.headers.get('Location')?.split('/').at(-1);
    await request(address(`topics/${topic}/webrtc/${session}`), { method: 'DELETE' });
  } finally {
    peer.close();
  }
}

function newPeer() {
  try {
    return new RTCPeerConnection();
  } catch {
    throw new Unavailable('This browser has WebRTC turned off');
  }
}

/**
 * @param {string} topic
 * @param {Record<string, string>} query
 * @param {string | undefined} sdp
 * @param {AbortSignal} [signal]
 */
async function offer(topic, query, sdp, signal) {
  const options = { method: 'POST', headers: { 'Content-Type': 'application/sdp' }, body: sdp, signal };
  try {
    return await request(address(`topics/${topic}/webrtc`, query), options);
  } catch (error) {
    throw error instanceof Refusal && error.status === 501 ? Unavailable.of(error, REASONS, 'WebRTC') : error;
  }
}

/**
 * The offer needs no candidates: the answer has all the server's, and the server sees where the checks come from.
 *
 * @param {RTCPeerConnection} peer
 * @param {Link} link
 */
async function negotiate(peer, link) {
  await peer.setLocalDescription();
  const answer = await offer(link.topic, { after: link.cursor(), ack: 'true' }, peer.localDescription?.sdp, link.signal);
  await peer.setRemoteDescription({ type: 'answer', sdp: await answer.text() });
}

/**
 * A data channel is not told when the network under it fails.
 *
 * @param {RTCPeerConnection} peer
 * @param {RTCDataChannel} channel
 * @returns {Promise<never>}
 */
function failure(peer, channel) {
  return new Promise((_, reject) => {
    const fail = () => reject(new Error('UDP does not get through to the server'));
    peer.onconnectionstatechange = () => peer.connectionState === 'failed' && fail();
    wait(OPENING_MS).then(() => channel.readyState === 'connecting' && fail());
  });
}
