// The race's buttons and controls.

import { byId, setText } from '../dom.js';
import { Turn } from '../turn.js';
import { drawChart } from './chart.js';
import { commentary } from './commentary.js';
import { Race } from './race.js';
import { openScoreboard, showScores } from './scoreboard.js';

/** Drawing shares a thread with the receivers, so more of it would show in their latency. */
const REDRAW_MS = 250;

const controls = {
  rate: () => Number(byId('rate').value),
  size: () => Number(byId('size').value),
  pollInterval: () => Number(byId('poll-interval').value),
};

const turn = new Turn('race', 1, () => race?.abandon('Another tab has started a race'));

/** @type {Race | undefined} */
let race;
let nextRedraw = 0;

export function openRace() {
  openScoreboard();
  new ResizeObserver(() => drawChart(race)).observe(byId('race'));
  byId('start').onclick = () => {
    if (race && race.phase !== 'over') {
      race.stop();
    } else {
      turn.take();
      race = new Race(controls);
    }
    show(race);
  };
  byId('drop').onclick = () => race?.drop();
}

/** @param {Race} race */
function show(race) {
  const isOver = race.phase === 'over';
  setText(byId('start'), isOver ? 'Start again' : 'Stop');
  // A button that is really disabled would lose the keyboard's focus.
  byId('drop').setAttribute('aria-disabled', race.phase !== 'running' || race.isOffline);
  setText(byId('race-status'), commentary(race));
  showScores(race);
  drawChart(race);
  clearTimeout(nextRedraw);
  if (!isOver) {
    nextRedraw = setTimeout(() => show(race), REDRAW_MS);
  }
}
