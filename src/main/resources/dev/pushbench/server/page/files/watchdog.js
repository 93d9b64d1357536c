import { NO_ANSWER, Refusal, getJson } from './api.js';
import { wait } from './wait.js';

const TICK_MS = 500;
const ASK_AFTER_MS = 2000;
const GIVE_UP_AFTER_MS = 5000;

/** A little more than WebRTC gives itself, since that knows a better cause. */
const OPENING_MS = 12_000;

/**
 * Notices a connection that has gone silent without closing. Scripts see neither WebSocket pings nor SSE comments, so
 * it tells a quiet topic from a dead connection by asking the server how far the topic has come.
 *
 * It counts ticks and reads no clock, so that time in which this tab was busy or asleep is not held against the network.
 */
export class Watchdog {
  #topic;
  #cursor;
  #isOpen = false;
  #quietMs = 0;
  #suspicion = NO_ANSWER;

  /**
   * @param {string} topic
   * @param {() => string} cursor
   */
  constructor(topic, cursor) {
    this.#topic = topic;
    this.#cursor = cursor;
  }

  onOpen() {
    this.#isOpen = true;
    this.onSignOfLife();
  }

  onSignOfLife() {
    this.#quietMs = 0;
  }

  /**
   * @param {AbortSignal} signal ends the watch
   * @returns {Promise<never>} rejects with the cause
   */
  async watch(signal) {
    for (let ageMs = TICK_MS; ; ageMs += TICK_MS) {
      await wait(TICK_MS, signal);
      signal.throwIfAborted();
      this.#quietMs += TICK_MS;
      if (this.#quietMs === ASK_AFTER_MS) {
        this.#ask(signal);
      } else if (this.#quietMs >= GIVE_UP_AFTER_MS) {
        throw new Error(this.#suspicion);
      }
      if (!this.#isOpen && ageMs >= OPENING_MS) {
        throw new Error('The connection does not open');
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #ask(signal) {
    this.#suspicion = NO_ANSWER;
    try {
      const head = await getJson(`topics/${this.#topic}/poll`, {}, signal);
      if (this.#isOpen && isBehind(this.#cursor(), head.cursor)) {
        this.#suspicion = 'Messages have stopped arriving';
      } else {
        this.onSignOfLife();
      }
    } catch (error) {
      if (error instanceof Refusal) {
        this.onSignOfLife();
      }
    }
  }
}

/**
 * @param {string} cursor
 * @param {string} head
 */
function isBehind(cursor, head) {
  const [[epoch, position], [headEpoch, headPosition]] = [cursor.split('-'), head.split('-')];
  return epoch !== headEpoch || Number(position) < Number(headPosition);
}
