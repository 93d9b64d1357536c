import { connectEventSource } from './event-source.js';
import { connectLongPoll, connectShortPoll } from './polling.js';
import { connectWebRtc, tryWebRtc } from './webrtc.js';
import { connectWebSocket } from './websocket.js';
import { connectWebTransport, tryWebTransport } from './webtransport.js';

/** @typedef {{id: string, data: string} | {notice: 'ready' | 'gap', cursor: string, missed?: number}} Item */

/** @typedef {(text: string) => Promise<void>} Send */

/**
 * @typedef {object} Link What one connection needs from its subscription.
 * @property {string} topic
 * @property {AbortSignal} signal ends the connection
 * @property {() => string} cursor
 * @property {() => number} pollInterval in milliseconds
 * @property {(send?: Send) => void} onOpen
 * @property {() => void} onBytes tells that part of a long reply has come
 * @property {(item: Item) => void} onItem
 */

/**
 * @typedef {object} Transport
 * @property {string} id
 * @property {string} name
 * @property {string} summary
 * @property {boolean} holdsHttpConnection
 * @property {(link: Link) => Promise<never>} connect rejects with the cause when the connection ends
 * @property {(topic: string) => Promise<void>} [tryOut] for one that may be missing; rejects with Unavailable if it is
 */

/** @type {Transport[]} */
export const TRANSPORTS = [
  {
    id: 'ws',
    name: 'WebSocket',
    summary: 'One connection that carries both ways',
    holdsHttpConnection: false,
    connect: connectWebSocket,
  },
  {
    id: 'sse',
    name: 'Server-sent events',
    summary: 'One HTTP response that never ends',
    holdsHttpConnection: true,
    connect: connectEventSource,
  },
  {
    id: 'long-poll',
    name: 'Long polling',
    summary: 'Each request waits for the next message',
    holdsHttpConnection: true,
    connect: connectLongPoll,
  },
  {
    id: 'poll',
    name: 'Short polling',
    summary: 'Asks on a timer, and is answered at once',
    holdsHttpConnection: false,
    connect: connectShortPoll,
  },
  {
    id: 'webrtc',
    name: 'WebRTC',
    summary: 'An encrypted data channel over UDP',
    holdsHttpConnection: false,
    connect: connectWebRtc,
    tryOut: tryWebRtc,
  },
  {
    id: 'webtransport',
    name: 'WebTransport',
    summary: 'An encrypted stream over QUIC',
    holdsHttpConnection: false,
    connect: connectWebTransport,
    tryOut: tryWebTransport,
  },
];
