import { Refusal, address, request } from '../api.js';
import { wait } from '../wait.js';
import { converse } from './duplex.js';

/** @import { Link } from './index.js' */

const OPENING_MS = 10_000;

/**
 * @param {Link} link
 * @returns {Promise<never>}
 */
export async function connectWebRtc(link) {
  if (!globalThis.RTCPeerConnection) {
    throw new Refusal(501, 'This browser has WebRTC turned off');
  }
  const peer = new RTCPeerConnection();
  try {
    const channel = peer.createDataChannel('pushbench');
    return await Promise.race([converse(channel, link), negotiate(peer, link).then(() => failure(peer, channel))]);
  } finally {
    peer.close();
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
  const answer = await request(address(`topics/${link.topic}/webrtc`, { after: link.cursor(), ack: 'true' }), {
    method: 'POST',
    headers: { 'Content-Type': 'application/sdp' },
    body: peer.localDescription?.sdp,
    signal: link.signal,
  });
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
