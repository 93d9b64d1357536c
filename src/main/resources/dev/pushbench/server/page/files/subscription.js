import { NO_ANSWER, PROMPT_MS, post } from './api.js';
import { causeOf } from './format.js';
import { Unavailable } from './transports/unavailable.js';
import { wait } from './wait.js';
import { Watchdog } from './watchdog.js';

/** @import { Item, Send, Transport } from './transports/index.js' */

/** @typedef {'connecting' | 'live' | 'offline' | 'retrying' | 'unavailable' | 'failed' | 'closed'} State */

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} onMessage
 * @property {(missed: number | undefined) => void} onGap has no count if the topic's history was lost
 * @property {(state: State, cause: string) => void} onState
 */

export const COULD_NOT_CONNECT = 'Could not connect';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** Follows a topic over any transport. It keeps the cursor, and resumes from there whenever the connection ends. */
export class Subscription {
  #transport;
  #topic;
  #listener;
  #pollInterval;
  #closed = new AbortController();
  #connection = new AbortController();
  #offlineMs = 0;
  #retryMs = FIRST_RETRY_MS;
  /** @type {Send | undefined} */
  #send;
  #hasConnected = false;
  /** @type {Promise<unknown> | undefined} */
  #unacknowledged;

  /**
   * @param {Transport} transport
   * @param {{topic: string, cursor: string, pollInterval: () => number}} feed
   * @param {Listener} listener
   */
  constructor(transport, { topic, cursor, pollInterval }, listener) {
    this.#transport = transport;
    this.#topic = topic;
    this.#pollInterval = pollInterval;
    this.#listener = listener;
    this.cursor = cursor;
    listener.onState('connecting', '');
    this.#stayConnected();
  }

  /**
   * Publishes over the connection if that carries both ways, and else with a POST. Wait for one before the next.
   *
   * @param {string} text
   * @param {{key: string, isRepeat: boolean}} attempt a repeat goes by POST, of which the server takes one for each key
   * @returns {Promise<unknown>} settles when the server has the message
   */
  publish(text, { key, isRepeat }) {
    if (!this.#send || isRepeat) {
      return post(this.#topic, text, { headers: { 'Idempotency-Key': key }, patienceMs: PROMPT_MS });
    }
    const connection = this.#connection;
    const deadline = setTimeout(() => connection.abort(new Error(NO_ANSWER)), PROMPT_MS);
    this.#unacknowledged = this.#send(text).finally(() => {
      clearTimeout(deadline);
      this.#unacknowledged = undefined;
    });
    return this.#unacknowledged;
  }

  /** @param {number} ms how long to stay away */
  drop(ms) {
    this.#offlineMs = ms;
    this.#connection.abort();
  }

  /** The listener hears no more. The connection stays for an acknowledgement that is due, so that no send is in doubt. */
  async close() {
    this.#closed.abort();
    this.#send = undefined;
    if (this.#unacknowledged) {
      await Promise.allSettled([this.#unacknowledged]);
    }
    this.#connection.abort();
  }

  async #stayConnected() {
    const closed = this.#closed.signal;
    while (!closed.aborted) {
      const failure = await this.#connect().catch((error) => error);
      this.#send = undefined;
      this.#connection.abort();
      if (closed.aborted) {
        return;
      }
      if (failure instanceof Unavailable) {
        this.#listener.onState('unavailable', failure.message);
        return;
      }
      await wait(this.#announcePause(failure), closed);
    }
  }

  /** @param {unknown} failure */
  #announcePause(failure) {
    const offlineMs = this.#offlineMs;
    this.#offlineMs = 0;
    if (offlineMs > 0) {
      this.#listener.onState('offline', '');
      return offlineMs;
    }
    const cause = causeOf(failure);
    this.#listener.onState('retrying', this.#hasConnected ? cause : `${COULD_NOT_CONNECT}. ${cause}`);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    return this.#retryMs * (0.5 + Math.random() / 2);
  }

  async #connect() {
    this.#connection = new AbortController();
    const signal = this.#connection.signal;
    const isWanted = () => !signal.aborted && !this.#closed.signal.aborted;
    const cursor = () => this.cursor;
    const watchdog = new Watchdog(this.#topic, cursor);
    const connection = this.#transport.connect({
      topic: this.#topic,
      signal,
      cursor,
      pollInterval: this.#pollInterval,
      onOpen: (send) => {
        if (isWanted()) {
          watchdog.onOpen();
          this.#send = send;
          this.#hasConnected = true;
          this.#retryMs = FIRST_RETRY_MS;
          this.#listener.onState('live', '');
        }
      },
      onBytes: () => watchdog.onSignOfLife(),
      onItem: (item) => {
        if (isWanted()) {
          watchdog.onSignOfLife();
          this.#take(item);
        }
      },
    });
    return Promise.race([connection, watchdog.watch(signal)]).catch((error) => {
      throw signal.aborted ? signal.reason : error;
    });
  }

  /** @param {Item} item */
  #take(item) {
    if ('data' in item) {
      this.cursor = item.id;
      this.#listener.onMessage(item.data);
    } else {
      this.cursor = item.cursor;
      if (item.notice === 'gap') {
        this.#listener.onGap(item.missed);
      }
    }
  }
}
