export const KEPT_MS = 20_000;
const BUCKET_MS = 500;

/** One transport's recent latencies, filed by when each message was sent. */
export class Latencies {
  /** @type {{start: number, values: number[], median?: number}[]} */
  #buckets = [];

  /**
   * @param {number} sentAt never earlier than in the call before
   * @param {number} ms
   */
  add(sentAt, ms) {
    const start = sentAt - (sentAt % BUCKET_MS);
    let bucket = this.#buckets.at(-1);
    if (bucket?.start !== start) {
      bucket = { start, values: [] };
      this.#buckets = [...this.#since(start - KEPT_MS), bucket];
    }
    bucket.values.push(ms);
    bucket.median = undefined;
  }

  /**
   * @param {number} from
   * @param {number[]} shares each from 0 to 1
   * @returns {(number | undefined)[]}
   */
  percentiles(from, shares) {
    return percentiles(this.#since(from).flatMap((bucket) => bucket.values), shares);
  }

  /** @param {number} from */
  medians(from) {
    return this.#since(from).map((bucket) => {
      bucket.median ??= percentiles(bucket.values, [0.5])[0];
      return { time: bucket.start + BUCKET_MS / 2, ms: bucket.median };
    });
  }

  /** @param {number} from */
  #since(from) {
    return this.#buckets.filter((bucket) => bucket.start >= from);
  }
}

/**
 * By nearest rank, so that each is a latency that a message really had.
 *
 * @param {number[]} values
 * @param {number[]} shares
 */
function percentiles(values, shares) {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
}
