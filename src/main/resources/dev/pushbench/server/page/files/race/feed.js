import { openWebSocket, post } from '../api.js';
import { causeOf } from '../format.js';
import { Pace } from './pace.js';

/**
 * With this much unconfirmed, a message is left out, since its latency would only measure the feed's own queue. A
 * socket's bufferedAmount would not do: the buffers below it hide megabytes.
 */
const MOST_UNCONFIRMED_BYTES = 512 * 1024;

const SILENT_AFTER_MS = 4000;

/**
 * Publishes numbered messages and remembers when each left. It has a WebSocket of its own, which takes none of the
 * browser's six HTTP connections and stays open while the racers are dropped. Where no WebSocket opens, it sends one
 * POST at a time, so that the other transports can still race.
 */
export class Feed {
  isByPost = false;
  pace = new Pace();

  #topic;
  #socket;
  #controls;
  #onBroken;
  #timer = 0;
  #confirmedAt = 0;
  /** @type {number[]} */
  #sentAt = [];
  /** @type {number[]} */
  #unconfirmedSizes = [];

  /**
   * @param {string} topic
   * @param {import('./race.js').Controls} controls
   * @param {(cause: string) => void} onBroken
   */
  constructor(topic, controls, onBroken) {
    this.#topic = topic;
    this.#controls = controls;
    this.#onBroken = onBroken;
    this.#socket = openWebSocket(topic, { receive: 'false', ack: 'true' });
    this.#socket.onmessage = () => this.#confirm();
    this.#socket.onopen = () => {
      this.#socket.onclose = ({ reason }) => onBroken(reason || 'The connection to the server ended');
    };
  }

  get isConnecting() {
    return this.#socket.readyState === WebSocket.CONNECTING;
  }

  get sent() {
    return this.#sentAt.length;
  }

  /** How many messages the server has acknowledged. */
  get confirmed() {
    return this.sent - this.#unconfirmedSizes.length;
  }

  /** Whether the server owes an acknowledgement, and has given none for seconds. */
  get isSilent() {
    if (this.confirmed === this.sent) {
      return false;
    }
    return performance.now() - Math.max(this.#confirmedAt, this.sentAt(this.confirmed + 1)) > SILENT_AFTER_MS;
  }

  /** @param {number} sequence counted from 1 */
  sentAt(sequence) {
    return this.#sentAt[sequence - 1];
  }

  /** @param {number} [due] when this message should leave, so that late timers do not lower the rate */
  start(due = performance.now()) {
    const rate = this.#controls.rate();
    // A hidden tab's timers run late, which would be booked to short polling.
    if (document.hidden || this.isSilent) {
      this.pace.onPause();
    } else {
      this.#sendUnlessBackedUp();
      this.pace.onTick(rate, this.sent);
    }
    const next = Math.max(due + 1000 / rate, performance.now());
    this.#timer = setTimeout(() => this.start(next), next - performance.now());
  }

  /** Acknowledgements still come in. */
  stop() {
    clearTimeout(this.#timer);
  }

  close() {
    this.stop();
    this.#socket.onclose = null;
    this.#socket.close();
  }

  #sendUnlessBackedUp() {
    const unconfirmedBytes = this.#unconfirmedSizes.reduce((sum, size) => sum + size, 0);
    if (this.isByPost ? unconfirmedBytes > 0 : unconfirmedBytes >= MOST_UNCONFIRMED_BYTES) {
      return;
    }
    const text = `${this.sent + 1} `.padEnd(this.#controls.size(), 'x');
    this.isByPost = this.#socket.readyState !== WebSocket.OPEN;
    this.#unconfirmedSizes.push(text.length);
    this.#sentAt.push(performance.now());
    if (this.isByPost) {
      post(this.#topic, text).then(
        () => this.#confirm(),
        (error) => this.#onBroken(causeOf(error)),
      );
    } else {
      this.#socket.send(text);
    }
  }

  #confirm() {
    this.#unconfirmedSizes.shift();
    this.#confirmedAt = performance.now();
  }
}
