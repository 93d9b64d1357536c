import { Refusal, address, request } from './api.js';
import { causeOf } from './format.js';
import { wait } from './wait.js';

/** @import { Item, Send, Transport } from './transports/index.js' */

/** @typedef {'connecting' | 'live' | 'offline' | 'retrying' | 'unavailable' | 'closed'} State */

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} onMessage
 * @property {(missed: number | undefined) => void} onGap has no count if the topic's history was lost
 * @property {(state: State, cause: string) => void} onState
 */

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
   * Publishes over the connection if that carries both ways, and else with a POST.
   *
   * @param {string} text
   * @returns {Promise<unknown>} settles when the server has the message
   */
  publish(text) {
    return this.#send?.(text) ?? request(address(`topics/${this.#topic}/messages`), { method: 'POST', body: text });
  }

  /** @param {number} ms how long to stay away */
  drop(ms) {
    this.#offlineMs = ms;
    this.#connection.abort();
  }

  close() {
    this.#closed.abort();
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
      if (failure instanceof Refusal && failure.status === 501) {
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
    this.#listener.onState('retrying', causeOf(failure));
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    return this.#retryMs * (0.5 + Math.random() / 2);
  }

  #connect() {
    this.#connection = new AbortController();
    const signal = this.#connection.signal;
    return this.#transport.connect({
      topic: this.#topic,
      signal,
      cursor: () => this.cursor,
      pollInterval: this.#pollInterval,
      onOpen: (send) => {
        if (!signal.aborted) {
          this.#send = send;
          this.#retryMs = FIRST_RETRY_MS;
          this.#listener.onState('live', '');
        }
      },
      onItem: (item) => {
        if (!signal.aborted) {
          this.#take(item);
        }
      },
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
