// The chat's form, and its one subscription.

import { remarkIn, showGap, showRemark } from './chat-log.js';
import { MOST_UNSENT, Outbox } from './chat-outbox.js';
import { byId, setText } from './dom.js';
import { Subscription } from './subscription.js';
import { TRANSPORTS } from './transports/index.js';
import { Unavailable } from './transports/unavailable.js';
import { Turn } from './turn.js';

/** @import { Transport } from './transports/index.js' */

const TOPIC = 'live-page-chat';
const POLL_INTERVAL_MS = 1000;

/** With the two that a race holds, this leaves two of the browser's six connections free. */
const TABS_ON_HELD_CONNECTIONS = 2;

const turn = new Turn('chat', TABS_ON_HELD_CONNECTIONS, pause);

/** @type {Subscription} */
let subscription;
/** @type {Outbox} */
let outbox;
let state = '';
/** @type {Map<string, string>} why transports are left out, and what the server says of each */
const absences = new Map();

export function openChat() {
  byId('chat-name').value = `Guest ${100 + Math.floor(Math.random() * 900)}`;
  TRANSPORTS.forEach(offer);
  byId('chat-transport').onchange = connect;
  byId('chat-form').onsubmit = send;
  for (const use of ['focus', 'pointerdown', 'keydown']) {
    addEventListener(use, () => state === 'paused' && connect());
  }
  connect();
  outbox = new Outbox({
    send: (remark, isRepeat) => subscription.publish(JSON.stringify(remark), { key: remark.id, isRepeat }),
    isLive: () => state === 'live',
    onRefused: ({ text }, refusal) => {
      const field = byId('chat-text');
      field.value = field.value ? `${field.value} ${text}` : text;
      setText(byId('chat-error'), `The server refused your message. ${refusal.message}.`);
    },
  });
}

/**
 * Lists a transport, unless it is known not to work here.
 *
 * @param {Transport} transport
 */
async function offer(transport) {
  const failure = transport.tryOut && (await transport.tryOut(TOPIC).catch((error) => error));
  if (failure instanceof Unavailable) {
    explainAbsence(failure.message, failure.remedy);
  } else {
    byId('chat-transport').append(new Option(transport.name, transport.id));
  }
}

/**
 * @param {string} reason
 * @param {string} remedy
 */
function explainAbsence(reason, remedy) {
  absences.set(reason, remedy);
  const reasons = [...absences.keys()].map((each) => `${each}, so the chat does not offer it.`);
  const remedies = [...absences.values()].filter(Boolean);
  byId('chat-absent').hidden = false;
  setText(byId('chat-absent-reason'), reasons.join('\n'));
  setText(byId('chat-absent-remedy'), remedies.join('\n'));
  byId('chat-absent-remedy').parentElement.hidden = remedies.length === 0;
}

/** The cursor means the same on every transport, so a change of transport loses nothing. */
function connect() {
  const transport = TRANSPORTS.find(({ id }) => id === byId('chat-transport').value);
  if (transport.holdsHttpConnection) {
    turn.take();
  } else {
    turn.release();
  }
  subscription?.close();
  subscription = new Subscription(
    transport,
    { topic: TOPIC, cursor: subscription?.cursor ?? 'start', pollInterval: () => POLL_INTERVAL_MS },
    { onMessage, onGap, onState },
  );
}

function pause() {
  subscription.close();
  onState('paused', 'Other tabs need the connection. Click here to catch up.');
}

/** @param {SubmitEvent} event */
function send(event) {
  event.preventDefault();
  if (outbox.isFull) {
    setText(byId('chat-error'), `${MOST_UNSENT} lines are waiting already. Send this one when they have gone.`);
    return;
  }
  outbox.add(byId('chat-name').value, byId('chat-text').value);
  byId('chat-text').value = '';
  byId('chat-log').scrollTop = byId('chat-log').scrollHeight;
  setText(byId('chat-error'), '');
}

/** @param {string} message */
function onMessage(message) {
  const remark = remarkIn(message);
  showRemark(remark);
  outbox.remove(remark.id);
}

/** @param {number | undefined} missed */
function onGap(missed) {
  showGap(missed);
  outbox.forgetAccepted();
}

/**
 * @param {string} newState
 * @param {string} cause
 */
function onState(newState, cause) {
  if (newState === 'unavailable') {
    byId('chat-transport').selectedOptions[0].remove();
    explainAbsence(cause, '');
    connect();
    return;
  }
  state = newState;
  byId('chat-state').dataset.state = state;
  setText(byId('chat-state'), cause ? `${state}: ${cause}` : state);
}
