// Addresses and requests. The token goes in the query, since WebSocket and EventSource cannot set a header.

const TOKEN = 'token';

/** Longer than a long poll, which the server ends after 25 s. */
const PATIENCE_MS = 35_000;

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
 * @param {RequestInit} [options]
 */
export async function request(url, options = {}) {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  const signal = options.signal ? AbortSignal.any([options.signal, deadline]) : deadline;
  const response = await fetch(url, { ...options, signal }).catch((cause) => {
    throw new Error('The server does not answer', { cause });
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `The server answered ${response.status}`);
  }
  return response;
}

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export async function getJson(path, query) {
  return (await request(address(path, query))).json();
}

/**
 * @param {string} topic
 * @param {Record<string, string>} query
 */
export function openWebSocket(topic, query) {
  return new WebSocket(address(`topics/${topic}/ws`, query).href.replace(/^http/, 'ws'));
}
