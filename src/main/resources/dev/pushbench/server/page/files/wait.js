/**
 * Resolves after so long, or as soon as the signal is aborted.
 *
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function wait(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', done);
  });
}

/**
 * Resolves once the condition holds, or after so long.
 *
 * @param {() => boolean} condition
 * @param {number} mostMs
 */
export async function until(condition, mostMs) {
  const deadline = performance.now() + mostMs;
  while (!condition() && performance.now() < deadline) {
    await wait(20);
  }
}
