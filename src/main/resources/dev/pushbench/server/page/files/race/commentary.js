// Says in words how a race stands. The text changes seldom, since screen readers announce it.

import { count } from '../format.js';
import { OFFLINE_MS } from './race.js';

/** @import { Race } from './race.js' */

/** @param {Race} race */
export function commentary(race) {
  switch (race.phase) {
    case 'connecting':
      return 'Connecting…';
    case 'running':
      return progress(race);
    case 'draining':
      return 'Waiting for the last messages…';
    case 'over':
      return race.cause ? `Stopped. ${race.cause}.` : outcome(race);
  }
}

/** @param {Race} race */
function progress(race) {
  if (race.isOffline) {
    return `The receivers are offline for ${OFFLINE_MS / 1000} seconds, while the feed goes on.`;
  }
  if (race.lanes.some((lane) => lane.missed > 0)) {
    return 'Some messages were missed. The server keeps only so much history for a receiver that falls behind.';
  }
  return race.drops.length === 0
    ? 'Lower is faster. Now drop the connections, and see whether anything is lost.'
    : 'Each receiver resumes where it left off. The peak shows the messages that came late.';
}

/** @param {Race} race */
function outcome(race) {
  if (race.sent === 0) {
    return 'Stopped before the first message.';
  }
  const short = race.racers.filter((lane) => lane.received !== race.sent || lane.misplaced > 0);
  const sent = count(race.sent);
  return short.length === 0
    ? `All ${sent} messages arrived on ${race.racers.length} transports, once and in order.`
    : `Not all ${sent} messages arrived once and in order on: ${short.map((lane) => lane.transport.name).join(', ')}.`;
}
