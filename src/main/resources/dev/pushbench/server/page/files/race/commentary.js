// Says in words how a race stands. The text changes seldom, since screen readers announce it.

import { NO_ANSWER } from '../api.js';
import { counted } from '../format.js';
import { COULD_NOT_CONNECT } from '../subscription.js';
import { OFFLINE_MS } from './race.js';

/** @import { Lane } from './lane.js' */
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
  if (race.feed.isSilent) {
    return `${NO_ANSWER}. The feed waits for it.`;
  }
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
  const { published, racers } = race;
  if (race.feed.sent === 0) {
    return 'Stopped before the first message.';
  }
  const unconfirmed = race.feed.sent - published;
  const faulty = racers.filter((lane) => lane.missed > 0 || lane.misplaced > 0);
  const behind = racers.filter((lane) => !faulty.includes(lane) && lane.received < published);
  const complete = racers.length - faulty.length - behind.length;
  const all = published === 1 ? 'The one message' : `All ${counted(published, 'message')}`;
  return [
    race.ranOutOfTime && 'The ten minutes are up.',
    naming(`Not all ${counted(published, 'message')} arrived once and in order on`, faulty),
    published > 0 && complete > 0 && `${all} arrived on ${counted(complete, 'transport')}, once and in order.`,
    naming('Lost the connection', behind.filter((lane) => lane.state === 'failed')),
    naming('Had not caught up', behind.filter((lane) => lane.state !== 'failed')),
    naming(COULD_NOT_CONNECT, race.lanes.filter((lane) => lane.state === 'failed' && !lane.hasConnected)),
    unconfirmed > 0 && `The server did not confirm the last ${counted(unconfirmed, 'message')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * @param {string} finding
 * @param {Lane[]} lanes
 */
function naming(finding, lanes) {
  return lanes.length > 0 && `${finding}: ${lanes.map((lane) => lane.transport.name).join(', ')}.`;
}
