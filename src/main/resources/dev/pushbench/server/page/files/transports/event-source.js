import { address } from '../api.js';

/**
 * An EventSource would reconnect by itself. Here the subscription does, so that all transports get the same terms.
 *
 * @param {import('./index.js').Link} link
 * @returns {Promise<never>}
 */
export function connectEventSource(link) {
  const source = new EventSource(address(`topics/${link.topic}/sse`, { after: link.cursor() }));
  for (const name of ['message', 'ready', 'gap']) {
    source.addEventListener(name, ({ data }) => link.onItem(JSON.parse(data)));
  }
  source.addEventListener('ready', () => link.onOpen());

  return new Promise((_, reject) => {
    const end = (reason = 'The connection ended') => {
      source.close();
      reject(new Error(reason));
    };
    source.addEventListener('busy', ({ data }) => end(JSON.parse(data).detail));
    source.onerror = () => end();
    link.signal.addEventListener('abort', () => end());
  });
}
