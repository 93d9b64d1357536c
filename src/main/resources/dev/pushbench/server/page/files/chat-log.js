// What has been said in the chat.

import { byId, copyOf, part } from './dom.js';
import { count } from './format.js';

/** @typedef {{name: string, text: string, id?: string}} Remark */

const MOST_LINES = 200;
const LONGEST_NAME = 40;
const LONGEST_TEXT = 2000;
const LONGEST_ID = 40;

/**
 * A line that had to be sent again can be in the topic twice. It is shown once.
 *
 * @param {Remark} remark
 */
export function showRemark(remark) {
  const line = lineOf(remark);
  if (!remark.id || ![...byId('chat-said').children].some((shown) => shown.isEqualNode(line))) {
    append(line);
  }
}

/** @param {{remark: Remark, note: string}[]} unsent this tab's lines that have not come back yet */
export function showUnsent(unsent) {
  const lines = unsent.map(({ remark, note }) => {
    const line = lineOf(remark);
    part(line, 'small').textContent = note;
    return line;
  });
  followingTheEnd(() => byId('chat-unsent').replaceChildren(...lines));
}

/** @param {number | undefined} missed */
export function showGap(missed) {
  const line = document.createElement('p');
  line.className = 'notice';
  line.textContent =
    missed === undefined
      ? 'The server has lost its history, so messages may be missing here.'
      : `Messages that are missing here: ${count(missed)}`;
  append(line);
}

/**
 * Anyone may publish anything to the topic, with curl for one.
 *
 * @param {string} message
 * @returns {Remark}
 */
export function remarkIn(message) {
  const asItCame = { name: 'Someone', text: message };
  try {
    const { name, text, id } = JSON.parse(message);
    const isRemark = typeof name === 'string' && typeof text === 'string';
    return isRemark ? { name, text, id: typeof id === 'string' ? id : undefined } : asItCame;
  } catch {
    return asItCame;
  }
}

/** @param {Remark} remark */
function lineOf({ name, text, id = '' }) {
  const line = copyOf('remark');
  line.dataset.id = shorten(id, LONGEST_ID);
  part(line, 'b').textContent = shorten(name, LONGEST_NAME);
  part(line, 'span').textContent = shorten(text, LONGEST_TEXT);
  return line;
}

/**
 * @param {string} text
 * @param {number} most
 */
function shorten(text, most) {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** @param {HTMLElement} line */
function append(line) {
  const said = byId('chat-said');
  followingTheEnd(() => {
    said.append(line);
    if (said.childElementCount > MOST_LINES) {
      said.firstElementChild.remove();
    }
  });
}

/** @param {() => void} change */
function followingTheEnd(change) {
  const log = byId('chat-log');
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 10;
  change();
  if (isAtEnd) {
    log.scrollTop = log.scrollHeight;
  }
}
