// The server's own figures, from Actuator.

import { Refusal, getJson } from './api.js';
import { byId, copyOf, part, setText } from './dom.js';
import { ABSENT, causeOf, count, megabytes } from './format.js';
import { wait } from './wait.js';

const EVERY_MS = 2000;
const READINGS = 30;

/** @type {{label: string, read: () => Promise<number>, format: (value: number) => string}[]} */
const GAUGES = [
  { label: 'CPU, of one core', read: coresInUse, format: (cores) => `${Math.round(100 * cores)}%` },
  { label: 'TCP connections', read: () => meter('pushbench.connections'), format: count },
  { label: 'Heap in use', read: () => meter('jvm.memory.used', { tag: 'area:heap' }), format: megabytes },
  { label: 'Resident memory', read: () => meter('pushbench.process.resident.bytes'), format: megabytes },
];

let lastCpu = { nanos: NaN, at: NaN };

export async function watchServer() {
  const gauges = GAUGES.map((gauge) => ({ ...gauge, show: addGauge(gauge.label, gauge.format) }));
  for (;;) {
    if (!document.hidden) {
      try {
        // One after another, so that they take one of the browser's connections.
        for (const gauge of gauges) {
          gauge.show(await gauge.read());
        }
        setText(byId('server-error'), '');
      } catch (error) {
        gauges.forEach((gauge) => gauge.show(NaN));
        const hasNewToken = error instanceof Refusal && error.status === 401;
        setText(byId('server-error'), hasNewToken ? 'The token has changed. Reload this page.' : causeOf(error));
      }
    }
    await wait(EVERY_MS);
  }
}

/**
 * @param {string} name
 * @param {Record<string, string>} [query]
 * @returns {Promise<number>} NaN if the server's platform lacks the meter
 */
async function meter(name, query) {
  try {
    return Number((await getJson(`actuator/metrics/${name}`, query)).measurements[0].value);
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) {
      return NaN;
    }
    throw error;
  }
}

/** Not process.cpu.usage, which covers the time since anyone at all last read it. */
async function coresInUse() {
  const before = lastCpu;
  lastCpu = { nanos: await meter('process.cpu.time'), at: performance.now() };
  return (lastCpu.nanos - before.nanos) / 1e6 / (lastCpu.at - before.at);
}

/**
 * @param {string} label
 * @param {(value: number) => string} format
 * @returns {(value: number) => void} shows the next reading
 */
function addGauge(label, format) {
  const tile = copyOf('gauge');
  part(tile, 'dt').textContent = label;
  byId('gauges').append(tile);
  /** @type {number[]} */
  let readings = [];
  return (value) => {
    const isMeasured = value >= 0;
    readings = isMeasured ? [...readings, value].slice(-READINGS) : [];
    const top = Math.max(...readings) || 1;
    const x = (/** @type {number} */ index) => 100 - (100 * (readings.length - 1 - index)) / (READINGS - 1);
    const line = readings.map((reading, index) => `${x(index)},${30 - (26 * reading) / top}`).join(' ');
    part(tile, 'b').textContent = isMeasured ? format(value) : ABSENT;
    part(tile, 'polyline').setAttribute('points', line);
    part(tile, 'polygon').setAttribute('points', `${x(0)},30 ${line} 100,30`);
  };
}
