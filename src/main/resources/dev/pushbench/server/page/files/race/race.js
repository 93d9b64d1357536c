import { randomId } from '../api.js';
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
  /** Why it was cut short, and so has no result. */
  cause = '';
  ranOutOfTime = false;
  /** @type {number[]} when the connections were dropped */
  drops = [];

  #topic = `live-page-race-${randomId()}`;
  #timeLimit = 0;
  #stoppedAt = Infinity;
  /** @type {Subscription[]} */
  #subscriptions;

  /** @param {Controls} controls */
  constructor(controls) {
    this.feed = new Feed(this.#topic, controls, (cause) => this.abandon(cause));
    this.lanes = TRANSPORTS.map((transport) => new Lane(transport, this.feed));
    const source = { topic: this.#topic, cursor: 'start', pollInterval: controls.pollInterval };
    this.#subscriptions = this.lanes.map((lane) => new Subscription(lane.transport, source, lane));
    this.#run();
  }

  /** How many messages are known to have reached the server. Only these can be held against a transport. */
  get published() {
    return Math.max(this.feed.confirmed, ...this.lanes.map((lane) => lane.position));
  }

  /** The race's clock, which stands still once the feed has stopped. */
  get time() {
    return Math.min(performance.now(), this.#stoppedAt);
  }

  /** The lanes that have a delivery to answer for. */
  get racers() {
    return this.lanes.filter((lane) => lane.hasConnected);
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
  async stop() {
    if (this.phase === 'connecting' || this.phase === 'running') {
      this.phase = 'draining';
      this.#stopFeed();
      const isFeedDone = () => this.published === this.feed.sent || this.feed.isSilent;
      await until(() => isFeedDone() && this.racers.every((lane) => lane.position === this.published), DRAINING_MS);
      this.#end();
    }
  }

  /** @param {string} cause */
  abandon(cause) {
    if (this.phase !== 'over') {
      this.cause = cause;
      this.#stopFeed();
      this.#end();
    }
  }

  async #run() {
    const isReady = () => !this.feed.isConnecting && this.lanes.every((lane) => lane.state !== 'connecting');
    await until(isReady, CONNECTING_MS);
    if (this.phase === 'connecting') {
      this.phase = 'running';
      this.feed.start();
      this.#timeLimit = setTimeout(() => {
        this.ranOutOfTime = true;
        this.stop();
      }, LONGEST_RACE_MS);
    }
  }

  /** The clock goes back to the last message, or a race that ended in a hidden tab would have no latencies to show. */
  #stopFeed() {
    this.#stoppedAt = this.feed.sentAt(this.feed.sent) ?? this.time;
    clearTimeout(this.#timeLimit);
    this.feed.stop();
  }

  #end() {
    if (this.phase !== 'over') {
      this.phase = 'over';
      this.feed.close();
      this.#subscriptions.forEach((subscription) => subscription.close());
      this.lanes.forEach((lane) => lane.finish(this.feed.sent > 0));
    }
  }
}
