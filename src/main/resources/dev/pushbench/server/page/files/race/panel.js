// The race's buttons and controls.

import { byId, setText } from '../dom.js';
import { Turn } from '../turn.js';
import { drawChart } from './chart.js';
import { commentary } from './commentary.js';
import { Race } from './race.js';
import { openScoreboard, showScores } from './scoreboard.js';

/** Drawing shares a thread with the receivers, so more of it would show in their latency. */
const REDRAW_MS = 250;

/** A press this soon after the end was meant for Stop, and must not wipe the result. */
const RESULT_HELD_MS = 1000;

const controls = {
  rate: () => Number(byId('rate').value),
  size: () => Number(byId('size').value),
  pollInterval: () => Number(byId('poll-interval').value),
};

const turn = new Turn('race', 1, () => race?.abandon('Another tab has started a race'));

/** @type {Race | undefined} */
let race;
let nextRedraw = 0;
let isButtonHeld = false;

export function openRace() {
  openScoreboard();
  new ResizeObserver(() => drawChart(race)).observe(byId('race'));
  byId('start').onclick = startOrStop;
  byId('start').onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat && event.key === 'Enter') {
      event.preventDefault();
    }
  };
  byId('drop').onclick = () => race?.drop();
}

/** @param {MouseEvent} event */
function startOrStop(event) {
  const isDoubleClick = event.detail > 1;
  if (isDoubleClick || isButtonHeld) {
    return;
  }
  // By its label, since the race may have ended since that was drawn.
  if (byId('start').textContent === 'Stop') {
    race.stop();
  } else {
    turn.take();
    race = new Race(controls);
  }
  show(race);
}

/** @param {boolean} isHeld */
function holdButton(isHeld) {
  isButtonHeld = isHeld;
  byId('start').setAttribute('aria-disabled', isHeld);
}

/** @param {Race} race */
function show(race) {
  const isOver = race.phase === 'over';
  setText(byId('start'), isOver ? 'Start again' : 'Stop');
  holdButton(isOver || race.phase === 'draining');
  // A button that is really disabled would lose the keyboard's focus.
  byId('drop').setAttribute('aria-disabled', race.phase !== 'running' || race.isOffline);
  setText(byId('race-status'), commentary(race));
  showScores(race);
  drawChart(race);
  clearTimeout(nextRedraw);
  nextRedraw = isOver ? setTimeout(() => holdButton(false), RESULT_HELD_MS) : setTimeout(() => show(race), REDRAW_MS);
}
