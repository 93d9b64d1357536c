// Figures as people read them. One that was not measured is a dash.

export const ABSENT = '–';

/** @param {number} value */
export function count(value) {
  return value.toLocaleString('en');
}

/**
 * @param {number} value
 * @param {string} noun in the singular
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** @param {number} value */
export function perSecond(value) {
  return `${Number(value.toFixed(value < 10 ? 1 : 0))}/s`;
}

/** @param {number | undefined} ms */
export function duration(ms) {
  if (ms === undefined) {
    return ABSENT;
  }
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${count(Math.round(bytes / 2 ** 20))} MB`;
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
