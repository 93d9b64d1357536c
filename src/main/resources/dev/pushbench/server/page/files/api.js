// Addresses and requests. The token goes in the query, since WebSocket and EventSource cannot set a header.

const TOKEN = 'token';

/** Longer than a long poll, which the server ends after 25 s. */
const PATIENCE_MS = 35_000;

/** For a small request that the server answers at once. */
export const PROMPT_MS = 5000;

export const NO_ANSWER = 'The server does not answer';

/** An answer other than 2xx. The message is the server's own account of the cause. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }

  /** Whether the same request would only be refused again. */
  get isFinal() {
    return this.status < 500 && this.status !== 408 && this.status !== 429;
  }
}

/** Not crypto.randomUUID, which a page that is served over plain HTTP lacks. */
export function randomId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

/**
 * @param {string} path relative to the page, so that a proxy may put a prefix before both
 * @param {Record<string, string>} [query]
 */
export function address(path, query = {}) {
  const url = new URL(path, document.baseURI);
  const token = sessionStorage.getItem(TOKEN);
  url.search = new URLSearchParams(token ? { ...query, token } : query).toString();
  return url;
}

/**
 * @param {URL} url
 * @param {RequestInit & {patienceMs?: number}} [options]
 */
export async function request(url, { patienceMs = PATIENCE_MS, ...options } = {}) {
  const deadline = AbortSignal.timeout(patienceMs);
  const signal = options.signal ? AbortSignal.any([options.signal, deadline]) : deadline;
  // With its cache in play, a browser makes a request wait for an earlier one to the same address.
  const response = await fetch(url, { ...options, signal, cache: 'no-store' }).catch(noAnswer);
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `The server answered ${response.status}`);
  }
  return response;
}

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {AbortSignal} [signal]
 */
export async function getJson(path, query, signal) {
  return (await request(address(path, query), { signal, patienceMs: PROMPT_MS })).json().catch(noAnswer);
}

/**
 * @param {string} topic
 * @param {string} text
 * @param {RequestInit & {patienceMs?: number}} [options]
 */
export function post(topic, text, options) {
  return request(address(`topics/${topic}/messages`), { ...options, method: 'POST', body: text });
}

/**
 * Browsers have many words for this, and none that helps.
 *
 * @param {unknown} cause
 * @returns {never}
 */
export function noAnswer(cause) {
  throw new Error(NO_ANSWER, { cause });
}

/**
 * @param {string} topic
 * @param {Record<string, string>} query
 */
export function openWebSocket(topic, query) {
  return new WebSocket(address(`topics/${topic}/ws`, query).href.replace(/^http/, 'ws'));
}
