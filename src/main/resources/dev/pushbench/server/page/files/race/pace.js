const WINDOW_MS = 3000;
const SHORTEST_WINDOW_MS = 1000;

/** Timers are never exact, so a rate this close to the one asked for counts as reached. */
const CLOSE_ENOUGH = 0.9;

/** The rate at which the feed really sends, over its last few seconds. */
export class Pace {
  /** @type {{asked: number, reached: number, fallsShort: boolean} | undefined} in messages a second */
  reading;

  #asked = 0;
  /** @type {{at: number, sent: number}[]} */
  #ticks = [];

  /**
   * @param {number} asked messages a second
   * @param {number} sent all messages so far
   */
  onTick(asked, sent) {
    if (asked !== this.#asked) {
      this.#asked = asked;
      this.reading = undefined;
      this.onPause();
    }
    const at = performance.now();
    this.#ticks.push({ at, sent });
    while (this.#ticks.length > 2 && at - this.#ticks[1].at >= WINDOW_MS) {
      this.#ticks.shift();
    }
    const [first] = this.#ticks;
    if (at - first.at >= SHORTEST_WINDOW_MS) {
      const reached = (1000 * (sent - first.sent)) / (at - first.at);
      this.reading = { asked, reached, fallsShort: reached < CLOSE_ENOUGH * asked };
    }
  }

  /** A pause says nothing about how fast the browser can send. */
  onPause() {
    this.#ticks = [];
  }
}
