import { openWebSocket } from '../api.js';

/** With this much still unsent, a message is left out. Its latency would only measure the queue in this tab. */
const MOST_UNSENT_BYTES = 256 * 1024;

/**
 * Publishes numbered messages and remembers when each left. It has a WebSocket of its own, which takes none of the
 * browser's six HTTP connections and stays open while the racers are dropped.
 */
export class Feed {
  #socket;
  #controls;
  #timer = 0;
  /** @type {number[]} */
  #sentAt = [];

  /**
   * @param {string} topic
   * @param {import('./race.js').Controls} controls
   * @param {(cause: string) => void} onBroken
   */
  constructor(topic, controls, onBroken) {
    this.#controls = controls;
    this.#socket = openWebSocket(topic, { receive: 'false' });
    this.#socket.onclose = ({ reason }) => onBroken(reason || 'The connection to the server ended');
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  get sent() {
    return this.#sentAt.length;
  }

  /** @param {number} sequence counted from 1 */
  sentAt(sequence) {
    return this.#sentAt[sequence - 1];
  }

  /** @param {number} [due] when this message should leave, so that late timers do not lower the rate */
  start(due = performance.now()) {
    // A hidden tab's timers run late, which would be booked to short polling.
    if (this.isOpen && !document.hidden && this.#socket.bufferedAmount < MOST_UNSENT_BYTES) {
      const text = `${this.sent + 1} `.padEnd(this.#controls.size(), 'x');
      this.#sentAt.push(performance.now());
      this.#socket.send(text);
    }
    const next = Math.max(due + 1000 / this.#controls.rate(), performance.now());
    this.#timer = setTimeout(() => this.start(next), next - performance.now());
  }

  stop() {
    clearTimeout(this.#timer);
    this.#socket.onclose = null;
    this.#socket.close();
  }
}
