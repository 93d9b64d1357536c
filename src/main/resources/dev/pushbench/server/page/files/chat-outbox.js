import { Refusal, randomId } from './api.js';
import { showUnsent } from './chat-log.js';
import { wait } from './wait.js';

/** @import { Remark } from './chat-log.js' */

/**
 * @typedef {object} Sender
 * @property {(remark: Remark, isRepeat: boolean) => Promise<unknown>} send settles when the server has the remark
 * @property {() => boolean} isLive
 * @property {(remark: Remark, refusal: Refusal) => void} onRefused
 */

export const MOST_UNSENT = 50;
const STORED = 'unsent';

/** Time for a resumed subscription to bring a line that had arrived after all. */
const CATCHING_UP_MS = 1000;

/** This tab's lines, from Send until they come back on the topic. They go one at a time, which keeps them in order. */
export class Outbox {
  #sender;
  #isSending = false;
  /** @type {{remark: Remark, state: 'queued' | 'in doubt' | 'accepted'}[]} */
  #lines;

  /** @param {Sender} sender */
  constructor(sender) {
    this.#sender = sender;
    const fromBeforeReload = JSON.parse(sessionStorage.getItem(STORED) ?? '[]');
    this.#lines = fromBeforeReload.map((/** @type {Remark} */ remark) => ({ remark, state: 'in doubt' }));
    this.#changed();
  }

  get isFull() {
    return this.#lines.length >= MOST_UNSENT;
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  add(name, text) {
    this.#lines.push({ remark: { name, text, id: randomId() }, state: 'queued' });
    this.#changed();
  }

  /** @param {string | undefined} id */
  remove(id) {
    if (this.#lines.some((line) => line.remark.id === id)) {
      this.#lines = this.#lines.filter((line) => line.remark.id !== id);
      this.#changed();
    }
  }

  /** After a gap, what the server has accepted may never come back. */
  forgetAccepted() {
    this.#lines = this.#unaccepted;
    this.#changed();
  }

  get #unaccepted() {
    return this.#lines.filter((line) => line.state !== 'accepted');
  }

  #changed() {
    const unaccepted = this.#unaccepted;
    const note = unaccepted[0]?.state === 'in doubt' ? 'not sent yet' : 'sending…';
    showUnsent(this.#lines.map(({ remark, state }) => ({ remark, note: state === 'accepted' ? 'sent' : note })));
    sessionStorage.setItem(STORED, JSON.stringify(unaccepted.map((line) => line.remark)));
    if (!this.#isSending && unaccepted.length > 0) {
      this.#sendFirst();
    }
  }

  async #sendFirst() {
    this.#isSending = true;
    const [line] = this.#unaccepted;
    const isRepeat = line.state === 'in doubt';
    if (isRepeat) {
      await this.#caughtUp();
    }
    if (this.#lines.includes(line)) {
      try {
        await this.#sender.send(line.remark, isRepeat);
        line.state = 'accepted';
      } catch (error) {
        line.state = 'in doubt';
        if (error instanceof Refusal && error.isFinal) {
          this.remove(line.remark.id);
          this.#sender.onRefused(line.remark, error);
        }
      }
    }
    this.#isSending = false;
    this.#changed();
  }

  async #caughtUp() {
    while (!this.#sender.isLive()) {
      await wait(100);
    }
    await wait(CATCHING_UP_MS);
  }
}
