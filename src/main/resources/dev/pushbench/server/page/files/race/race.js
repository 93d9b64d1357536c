import { getJson } from '../api.js';
import { causeOf } from '../format.js';
import { Subscription } from '../subscription.js';
import { TRANSPORTS } from '../transports/index.js';
import { until } from '../wait.js';
import { Feed } from './feed.js';
import { Lane } from './lane.js';

/**
 * @typedef {object} Controls Read afresh at each use, so that a change takes effect within a race.
 * @property {() => number} rate messages a second
 * @property {() => number} size bytes
 * @property {() => number} pollInterval milliseconds
 */

export const OFFLINE_MS = 2000;
const LONGEST_RACE_MS = 10 * 60_000;
const CONNECTING_MS = 3000;
const DRAINING_MS = 15_000;

/** One feed on a topic of its own, and a lane for each transport. */
export class Race {
  /** @type {'connecting' | 'running' | 'draining' | 'over'} */
  phase = 'connecting';
  /** Why it ended, unless the user ended it. */
  cause = '';
  /** @type {number[]} when the connections were dropped */
  drops = [];

  #topic = `live-page-race-${Math.random().toString(36).slice(2)}`;
  #feed;
  #stoppedAt = Infinity;
  /** @type {Subscription[]} */
  #subscriptions = [];

  /** @param {Controls} controls */
  constructor(controls) {
    this.#feed = new Feed(this.#topic, controls, (cause) => this.abandon(cause));
    this.lanes = TRANSPORTS.map((transport) => new Lane(transport, this.#feed));
    this.#run(controls).catch((error) => this.abandon(causeOf(error)));
  }

  get sent() {
    return this.#feed.sent;
  }

  /** The race's clock, which stands still once the feed has stopped. */
  get time() {
    return Math.min(performance.now(), this.#stoppedAt);
  }

  get racers() {
    return this.lanes.filter((lane) => lane.state !== 'unavailable');
  }

  get isOffline() {
    return this.lanes.some((lane) => lane.state === 'offline');
  }

  drop() {
    if (this.phase === 'running' && !this.isOffline) {
      this.drops.push(this.time);
      this.#subscriptions.forEach((subscription) => subscription.drop(OFFLINE_MS));
    }
  }

  /** Stops the feed, and lets what is under way arrive. A transport that never connected is not waited for. */
  async stop(cause = '') {
    if (this.phase === 'connecting' || this.phase === 'running') {
      this.phase = 'draining';
      this.#stopFeed();
      const isDone = (/** @type {Lane} */ lane) => lane.position === this.sent || lane.connectMs === undefined;
      await until(() => this.racers.every(isDone), DRAINING_MS);
      this.abandon(cause);
    }
  }

  /** @param {string} cause */
  abandon(cause) {
    if (this.phase !== 'over') {
      this.phase = 'over';
      this.cause = cause;
      this.#stopFeed();
      this.#subscriptions.forEach((subscription) => subscription.close());
      this.lanes.forEach((lane) => lane.finish());
    }
  }

  /** @param {Controls} controls */
  async #run(controls) {
    const topic = this.#topic;
    const { cursor } = await getJson(`topics/${topic}/poll`);
    if (this.phase !== 'connecting') {
      return;
    }
    const feed = { topic, cursor, pollInterval: controls.pollInterval };
    this.#subscriptions = this.lanes.map((lane) => new Subscription(lane.transport, feed, lane));
    await until(() => this.#feed.isOpen && this.lanes.every((lane) => lane.state !== 'connecting'), CONNECTING_MS);
    if (this.phase === 'connecting') {
      this.phase = 'running';
      this.#feed.start();
      setTimeout(() => this.stop('A race lasts ten minutes at most'), LONGEST_RACE_MS);
    }
  }

  #stopFeed() {
    this.#stoppedAt = this.time;
    this.#feed.stop();
  }
}
