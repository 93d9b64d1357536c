// Median latency against the time of sending. The scale is logarithmic, since the transports lie decades apart.

import { byId } from '../dom.js';
import { KEPT_MS } from './latencies.js';
import { OFFLINE_MS } from './race.js';

/** @import { Race } from './race.js' */

/**
 * @typedef {object} Scales
 * @property {(ago: number) => number} x
 * @property {(ms: number) => number} y
 */

const MARGIN = { left: 52, right: 4, top: 10, bottom: 22 };
/** Below this width, three labels of time would collide. */
const NARROW_PX = 280;
const LOWEST_MS = 0.1;
const DECADES = ['0.1 ms', '1 ms', '10 ms', '100 ms', '1 s', '10 s'];
const HIGHEST_MS = LOWEST_MS * 10 ** (DECADES.length - 1);

/** @param {Race | undefined} race */
export function drawChart(race) {
  /** @type {SVGSVGElement} */
  const svg = byId('chart');
  const { width, height } = svg.getBoundingClientRect();
  const plotWidth = Math.max(0, width - MARGIN.left - MARGIN.right);
  const plotHeight = height - MARGIN.top - MARGIN.bottom;
  /** @type {Scales} */
  const scales = {
    x: (ago) => MARGIN.left + plotWidth * (1 - clamp(ago / KEPT_MS)),
    y: (ms) => MARGIN.top + plotHeight * (1 - clamp(Math.log10(ms / LOWEST_MS) / (DECADES.length - 1))),
  };
  const content = race ? [...outages(race, scales), ...lines(race, scales)] : [invitation(scales)];
  svg.replaceChildren(...axes(scales), ...content);
}

/** @param {Scales} scales */
function axes({ x, y }) {
  const decades = DECADES.flatMap((label, index) => {
    const level = y(LOWEST_MS * 10 ** index);
    return [
      shape('line', { x1: x(KEPT_MS), x2: x(0), y1: level, y2: level }),
      text(label, x(KEPT_MS) - 8, level + 4, 'end'),
    ];
  });
  const below = y(LOWEST_MS) + 17;
  return [
    ...decades,
    text(`sent ${KEPT_MS / 1000} s ago`, x(KEPT_MS), below, 'start'),
    ...(x(0) - x(KEPT_MS) < NARROW_PX ? [] : [text(`${KEPT_MS / 2000} s ago`, x(KEPT_MS / 2), below, 'middle')]),
    text('now', x(0), below, 'end'),
  ];
}

/** @param {Scales} scales */
function invitation({ x, y }) {
  return text('Start the race to see latencies.', x(KEPT_MS / 2), y(25), 'middle');
}

/**
 * @param {Race} race
 * @param {Scales} scales
 */
function outages(race, { x, y }) {
  return race.drops
    .map((droppedAt) => race.time - droppedAt)
    .filter((ago) => ago < KEPT_MS)
    .flatMap((ago) => {
      const [left, right, top] = [x(ago), x(ago - OFFLINE_MS), y(HIGHEST_MS)];
      return [
        shape('rect', { x: left, y: top, width: right - left, height: y(LOWEST_MS) - top }),
        text('offline', Math.min((left + right) / 2, x(0) - 18), y(LOWEST_MS) - 6, 'middle'),
      ];
    });
}

/**
 * @param {Race} race
 * @param {Scales} scales
 */
function lines(race, { x, y }) {
  const now = race.time;
  return race.lanes.map((lane) => {
    const points = lane.latencies.medians(now - KEPT_MS).map(({ time, ms }) => `${x(now - time)},${y(ms)}`);
    return shape('polyline', { 'data-transport': lane.transport.id, points: points.join(' ') });
  });
}

/**
 * @param {string} content
 * @param {number} x
 * @param {number} y
 * @param {'start' | 'middle' | 'end'} anchor
 */
function text(content, x, y, anchor) {
  const element = shape('text', { x, y, 'text-anchor': anchor });
  element.textContent = content;
  return element;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, String(value)));
  return element;
}

/** @param {number} share */
function clamp(share) {
  return Math.min(Math.max(share, 0), 1);
}
