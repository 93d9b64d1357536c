// Asks for the token, if the server has one.

import { Refusal, getJson, useToken } from './api.js';
import { byId } from './dom.js';
import { causeOf } from './format.js';

/** @returns {Promise<{pushbench: {engine: string}}>} Actuator's info, once the server gives it */
export async function signIn() {
  takeTokenFromAddress();
  const form = byId('sign-in');
  form.addEventListener('submit', (/** @type {Event} */ event) => event.preventDefault());
  for (let typed = false; ; typed = true) {
    try {
      const info = await getJson('actuator/info');
      form.hidden = true;
      return info;
    } catch (error) {
      const unauthorized = error instanceof Refusal && error.status === 401;
      const wrongToken = typed ? "That is not this server's token." : '';
      byId('sign-in-error').textContent = unauthorized ? wrongToken : causeOf(error);
    }
    form.hidden = false;
    byId('token').focus();
    byId('token').select();
    await new Promise((resolve) => form.addEventListener('submit', resolve, { once: true }));
    useToken(byId('token').value.trim());
  }
}

/** A link may bring the token. It must not stay in the address bar. */
function takeTokenFromAddress() {
  const token = new URLSearchParams(location.search).get('token');
  if (token) {
    useToken(token);
    history.replaceState(null, '', location.pathname + location.hash);
  }
}
