// What has been said in the chat.

import { byId, copyOf, part } from './dom.js';
import { count } from './format.js';

const MOST_LINES = 200;
const LONGEST_NAME = 40;
const LONGEST_TEXT = 2000;

/** @param {string} message */
export function showMessage(message) {
  const { name, text } = remarkIn(message);
  const line = copyOf('remark');
  part(line, 'b').textContent = shorten(name, LONGEST_NAME);
  part(line, 'span').textContent = shorten(text, LONGEST_TEXT);
  append(line);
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
 * @returns {{name: string, text: string}}
 */
function remarkIn(message) {
  const asItCame = { name: 'Someone', text: message };
  try {
    const { name, text } = JSON.parse(message);
    return typeof name === 'string' && typeof text === 'string' ? { name, text } : asItCame;
  } catch {
    return asItCame;
  }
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
  const log = byId('chat-log');
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 10;
  log.append(line);
  if (log.childElementCount > MOST_LINES) {
    log.firstElementChild.remove();
  }
  if (isAtEnd) {
    log.scrollTop = log.scrollHeight;
  }
}
