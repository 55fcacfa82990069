import type { StorageState } from '@matinee/steps';
import { ignore } from '../../base/errors.ts';
import type { Tab } from './tab.ts';
import type { User } from './user.ts';

export async function saveStorage(user: User): Promise<StorageState> {
  const state: StorageState = await user.context.storageState({ indexedDB: true });
  // Each tab has its own sessionStorage. The current one is read last, and so wins.
  for (const tab of [...user.tabs.filter((other) => other !== user.tab), user.tab]) {
    const origin = URL.parse(tab.page.url())?.origin ?? 'null';
    if (origin === 'null') continue;
    const entries = await tab
      .mainWorld()
      .then((world) => world.call('sessionStorage'))
      .catch(ignore);
    if (!entries?.length) continue;
    const known = state.origins.find((each) => each.origin === origin);
    if (known) known.sessionStorage = entries;
    else state.origins.push({ origin, localStorage: [], sessionStorage: entries });
  }
  return state;
}

/** Written once, on a blank page of each origin, so that signing out still clears it. */
export async function restoreWebStorage(
  tab: Tab,
  { origins }: StorageState,
  withLocal: boolean,
): Promise<void> {
  const wanted = origins
    .map(({ origin, sessionStorage = [], localStorage }) => ({
      origin,
      stores: Object.entries({ sessionStorage, localStorage: withLocal ? localStorage : [] }),
    }))
    .filter(
      ({ origin, stores }) =>
        /^https?:\/\//.test(origin) && stores.some(([, items]) => items.length > 0),
    );
  if (wanted.length === 0) return;
  const { page } = tab;
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  for (const { origin, stores } of wanted) {
    await page.goto(origin);
    await tab.evaluate(
      `for (const [store, items] of ${JSON.stringify(stores)}) for (const { name, value } of items) window[store].setItem(name, value)`,
    );
  }
  await page.goto('about:blank');
  await page.unrouteAll();
  await tab.forgetHistory();
}
