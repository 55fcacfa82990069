import { createHash } from 'node:crypto';
import { join } from 'node:path';

/** One folder for each release, as make-release.ts wrote it. They are never changed. */
export const releases = join(import.meta.dirname, 'fixtures');

/** What every release's data was made with. None of it opens anything else. */
export const known = {
  settings: {
    MATINEE_PII_ENCRYPTION_KEY: 'the-key-of-the-data-kept-from-each-release',
    MATINEE_SHARED_RUNNER_TOKEN: 'the-token-of-its-built-in-runner',
  },
  user: 'grace-hopper',
  testFile: 'Shop/order.test.yaml',
};

/** The page of the test "Order". With another id, its button is found only by its fingerprint. */
export const orderPage = (buttonId: string) => `<!doctype html><title>Order</title><h1>Order</h1>
  <label>Name <input id="who"></label> <input type="file" aria-label="Receipt">
  <button id="${buttonId}" onclick="said.textContent = [who.value, document.querySelector('[type=file]').files[0].size].join()">Place order</button>
  <p id="said"></p>`;

export async function readReply(api, path: string) {
  const { status, headers, body, bytes } = await api.call('GET', path);
  if (status !== 200) throw new Error(`${path} gave ${status}: ${bytes}`);
  if (!headers.get('content-type').includes('json'))
    return createHash('sha256').update(bytes).digest('hex');
  // The data is moved by whole days before it is opened.
  return JSON.parse(JSON.stringify(body).replaceAll(/\b\d{4}-\d\d-\d\d(?=[T"])/g, 'DAY'));
}
