/**
 * Shares something among this browser's tabs: the last few to take it have it.
 *
 * Over HTTP/1.1 a browser opens six connections to a host, for all tabs together, and each event stream or long poll
 * holds one. With all six held, every other request would hang.
 */
export class Turn {
  #tab = Math.random();
  #channel;
  #held = false;
  /** @type {Set<number>} */
  #takenSince = new Set();

  /**
   * @param {string} name
   * @param {number} tabs how many may have it at once
   * @param {() => void} onLost
   */
  constructor(name, tabs, onLost) {
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = ({ data }) => {
      if (data.held) {
        this.#takenSince.add(data.tab);
      } else {
        this.#takenSince.delete(data.tab);
      }
      if (this.#held && this.#takenSince.size >= tabs) {
        this.release();
        onLost();
      }
    };
    addEventListener('pagehide', () => this.release());
  }

  take() {
    this.#takenSince.clear();
    this.#announce(true);
  }

  release() {
    this.#announce(false);
  }

  /** @param {boolean} held */
  #announce(held) {
    this.#held = held;
    this.#channel.postMessage({ tab: this.#tab, held });
  }
}
