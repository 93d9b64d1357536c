import { COULD_NOT_CONNECT } from '../subscription.js';
import { Latencies } from './latencies.js';

/** @import { State } from '../subscription.js' */

/** One transport's account of the feed. It goes by the feed's own numbers, so it would show a silent loss too. */
export class Lane {
  /** @type {State} */
  state = 'connecting';
  cause = '';
  received = 0;
  missed = 0;
  /** Messages that came twice or out of order. */
  misplaced = 0;
  /** @type {number | undefined} */
  connectMs;
  /** @type {number | undefined} how many messages came late because the connection was last away */
  replayed;
  latencies = new Latencies();

  #feed;
  #startedAt = performance.now();
  #lostAt = Infinity;
  #resumedAt = Infinity;

  /**
   * @param {import('../transports/index.js').Transport} transport
   * @param {{sentAt(sequence: number): number}} feed
   */
  constructor(transport, feed) {
    this.transport = transport;
    this.#feed = feed;
  }

  /** The number of the last message that is accounted for. */
  get position() {
    return this.received + this.missed;
  }

  get hasConnected() {
    return this.connectMs !== undefined;
  }

  /** @param {string} text */
  onMessage(text) {
    const now = performance.now();
    const sequence = parseInt(text, 10);
    if (!(sequence > this.position)) {
      this.misplaced++;
      return;
    }
    this.missed += sequence - this.position - 1;
    this.received++;
    const sentAt = this.#feed.sentAt(sequence);
    this.latencies.add(sentAt, now - sentAt);
    if (this.replayed !== undefined && sentAt >= this.#lostAt && sentAt < this.#resumedAt) {
      this.replayed++;
    }
  }

  onGap(missed = 0) {
    this.missed += missed;
  }

  /**
   * @param {State} state
   * @param {string} cause
   */
  onState(state, cause) {
    const now = performance.now();
    if (state === 'live') {
      this.connectMs ??= now - this.#startedAt;
      this.#resumedAt = now;
    } else if (this.state === 'live') {
      this.#lostAt = now;
      this.#resumedAt = Infinity;
      this.replayed = 0;
    }
    this.state = state;
    this.cause = cause;
  }

  /** @param {boolean} hadTimeToConnect */
  finish(hadTimeToConnect) {
    const wasCutShort = this.state === 'connecting' && !hadTimeToConnect;
    if (this.state === 'live' || this.state === 'offline' || wasCutShort) {
      this.state = 'closed';
    } else if (this.state !== 'unavailable') {
      this.state = 'failed';
      this.cause ||= COULD_NOT_CONNECT;
    }
  }
}
