// The table under the chart, which is also the chart's legend.

import { byId, copyOf, part, setText } from '../dom.js';
import { ABSENT, count, duration, perSecond } from '../format.js';
import { TRANSPORTS } from '../transports/index.js';

/** @import { Lane } from './lane.js' */

const RECENT_MS = 10_000;

export function openScoreboard() {
  for (const transport of TRANSPORTS) {
    const row = copyOf('lane');
    row.dataset.transport = transport.id;
    part(row, '.name').textContent = transport.name;
    part(row, '.summary').textContent = transport.summary;
    row.querySelectorAll('[data-label], .state').forEach((cell) => setText(cell, ABSENT));
    byId('lanes').append(row);
  }
}

/** @param {import('./race.js').Race} race */
export function showScores(race) {
  setText(byId('sent'), count(race.feed.sent));
  showPace(race.feed);
  race.lanes.forEach((lane, index) => {
    const row = byId('lanes').rows[index];
    const [median, p99] = lane.latencies.percentiles(race.time - RECENT_MS, [0.5, 0.99]);
    setText(part(row, '.median'), duration(median));
    setText(part(row, '.p99'), duration(p99));
    setText(part(row, '.received'), lane.hasConnected ? count(lane.received) : ABSENT);
    setText(part(row, '.missed'), lane.hasConnected ? count(lane.missed) : ABSENT);
    setText(part(row, '.state'), lane.state);
    setText(part(row, '.detail'), detail(lane));
    part(row, '.missed').classList.toggle('some', lane.missed > 0);
    part(row, '.state').dataset.state = lane.state;
  });
}

/** @param {import('./feed.js').Feed} feed */
function showPace({ pace, isByPost, isSilent }) {
  const reading = isSilent ? undefined : pace.reading;
  const reached = reading ? `Reached ${perSecond(reading.reached)}${isByPost ? ' by POST' : ''}` : '';
  const shortfall = reading?.fallsShort ? `, not ${perSecond(reading.asked)}. No more gets through.` : '';
  setText(byId('pace'), reached + shortfall);
  byId('pace').classList.toggle('short', Boolean(shortfall));
}

/** @param {Lane} lane */
function detail(lane) {
  if (lane.misplaced > 0) {
    return `${count(lane.misplaced)} came twice or out of order`;
  }
  if (lane.cause) {
    return lane.cause;
  }
  if (lane.state === 'offline') {
    return `Will resume after message ${count(lane.position)}`;
  }
  if (lane.replayed !== undefined) {
    return `Resumed, and caught up on ${count(lane.replayed)}`;
  }
  return lane.hasConnected ? `Connected in ${duration(lane.connectMs)}` : '';
}
