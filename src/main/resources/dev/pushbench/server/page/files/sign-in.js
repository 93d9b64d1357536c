// Asks for the token, if the server has one.

import { Refusal, getJson, hasToken, useToken } from './api.js';
import { byId, setText } from './dom.js';
import { causeOf } from './format.js';
import { wait } from './wait.js';

/** @typedef {{pushbench: {engine: string}}} Info Actuator's */

const RETRY_MS = 2000;

/** @returns {Promise<Info>} once the server gives it */
export async function signIn() {
  const form = byId('sign-in');
  form.addEventListener('submit', (/** @type {Event} */ event) => event.preventDefault());
  const linked = takeTokensFromAddress();
  let complaint = hasToken() ? "This tab's token is no longer the server's." : '';
  let info = linked.length === 0 ? await knock() : undefined;
  for (const token of linked) {
    complaint = 'The token in this link is wrong.';
    info ??= await knock(token);
  }
  while (!info) {
    useToken('');
    byId('sign-in-error').textContent = complaint;
    form.hidden = false;
    byId('token').focus();
    byId('token').select();
    await new Promise((resolve) => form.addEventListener('submit', resolve, { once: true }));
    complaint = "That is not this server's token.";
    info = await knock(byId('token').value.trim());
  }
  form.hidden = true;
  return info;
}

/**
 * Asks until the server says yes or no.
 *
 * @param {string} [token] in place of the one that this tab has
 * @returns {Promise<Info | undefined>} nothing if the token is missing or wrong
 */
async function knock(token) {
  if (token !== undefined) {
    useToken(token);
  }
  for (;;) {
    const outcome = await getJson('actuator/info').catch((error) => error);
    const isUnauthorized = outcome instanceof Refusal && outcome.status === 401;
    if (isUnauthorized || !(outcome instanceof Error)) {
      byId('unreachable').hidden = true;
      return isUnauthorized ? undefined : outcome;
    }
    setText(byId('unreachable'), `${causeOf(outcome)}. Trying again…`);
    byId('unreachable').hidden = false;
    await wait(RETRY_MS);
  }
}

/**
 * A link may bring the token, which must not stay in the address bar. People paste tokens into links as they are, so
 * this gives both readings: the token as an escaped parameter, and the rest of the link. No token has a space, so a
 * plus is always a plus.
 */
function takeTokensFromAddress() {
  const escaped = new URLSearchParams(location.search.replaceAll('+', '%2B')).get('token');
  const rest = location.href.match(/[?&]token=(.*)/)?.[1];
  // The browser escapes these few by itself.
  const pasted = rest?.replace(/%(22|27|3C|3E|60)/g, (escape) => decodeURIComponent(escape));
  if (escaped !== null) {
    history.replaceState(null, '', location.pathname);
  }
  return [...new Set([escaped, pasted])].flatMap((token) => (token ? [token] : []));
}
