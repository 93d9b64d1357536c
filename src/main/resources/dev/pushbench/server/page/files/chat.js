// The chat's form, and its one subscription.

import { showGap, showMessage } from './chat-log.js';
import { byId, setText } from './dom.js';
import { causeOf } from './format.js';
import { Subscription } from './subscription.js';
import { TRANSPORTS } from './transports/index.js';
import { Turn } from './turn.js';

const TOPIC = 'live-page-chat';
const POLL_INTERVAL_MS = 1000;

/** With the two that a race holds, this leaves two of the browser's six connections free. */
const TABS_ON_HELD_CONNECTIONS = 2;

const turn = new Turn('chat', TABS_ON_HELD_CONNECTIONS, pause);

/** @type {Subscription} */
let subscription;
let isPaused = false;

export function openChat() {
  byId('chat-name').value = `Guest ${100 + Math.floor(Math.random() * 900)}`;
  byId('chat-transport').append(...TRANSPORTS.map(({ name, id }) => new Option(name, id)));
  byId('chat-transport').onchange = connect;
  byId('chat-form').onsubmit = send;
  for (const use of ['focus', 'pointerdown', 'keydown']) {
    addEventListener(use, () => isPaused && connect());
  }
  connect();
}

/** The cursor means the same on every transport, so a change of transport loses nothing. */
function connect() {
  const transport = TRANSPORTS[byId('chat-transport').selectedIndex];
  if (transport.holdsHttpConnection) {
    turn.take();
  } else {
    turn.release();
  }
  isPaused = false;
  subscription?.close();
  subscription = new Subscription(
    transport,
    { topic: TOPIC, cursor: subscription?.cursor ?? 'start', pollInterval: () => POLL_INTERVAL_MS },
    { onMessage: showMessage, onGap: showGap, onState: showState },
  );
}

function pause() {
  isPaused = true;
  subscription.close();
  showState('paused', 'Other tabs need the connection. Click here to catch up.');
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  const field = byId('chat-text');
  const text = field.value;
  field.value = '';
  try {
    await subscription.publish(JSON.stringify({ name: byId('chat-name').value, text }));
    setText(byId('chat-error'), '');
  } catch (error) {
    field.value = field.value ? `${text} ${field.value}` : text;
    setText(byId('chat-error'), `The server did not confirm your message. ${causeOf(error)}.`);
  }
}

/**
 * @param {string} state
 * @param {string} cause
 */
function showState(state, cause) {
  byId('chat-state').dataset.state = state;
  setText(byId('chat-state'), cause ? `${state}: ${cause}` : state);
}
