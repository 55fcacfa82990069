import type { Page } from 'playwright-core';
import { causeOf, Interrupted, rethrowAfter } from '../../../base/errors.ts';
import { ProbeError } from '../../../web/world.ts';
import { type InnerFrame, innerPage, type Realm } from '../internals.ts';

const installed = new WeakMap<Realm, Map<string, Promise<unknown>>>();

/** Runs a script once in a document's isolated world, and gives that world. */
export async function realmWith(frame: InnerFrame, source: string): Promise<Realm> {
  const realm = await frame.context('utility');
  const scripts = installed.get(realm) ?? new Map<string, Promise<unknown>>();
  installed.set(realm, scripts);
  const running = scripts.get(source) ?? realm.rawEvaluateJSON(`${source};0`);
  scripts.set(source, running);
  await running.catch(rethrowAfter(() => scripts.delete(source)));
  return realm;
}

/** Awaits an expression that uses the global `name`. Each engine copies values its own way, so they cross as JSON. */
export async function callIn(realm: Realm, name: string, expression: string): Promise<unknown> {
  const answer = await realm
    .rawEvaluateJSON(
      `(async () => {
        if (!Object.hasOwn(globalThis, '${name}')) return;
        try { return JSON.stringify({ value: await ${expression} }); }
        catch (error) { return JSON.stringify({ thrown: String(error) }); }
      })()`,
    )
    .catch((error: unknown) => {
      throw new Interrupted('the page is being replaced', { cause: causeOf(error) });
    });
  // Over BiDi a call goes to the frame's newest document, which Playwright may not know of yet.
  if (typeof answer !== 'string') {
    installed.delete(realm);
    throw new Interrupted('the page is being replaced');
  }
  const { value, thrown } = JSON.parse(answer) as { value?: unknown; thrown?: string };
  if (thrown !== undefined) throw new ProbeError(thrown);
  return value;
}

/** The frame inside the `<iframe>` that an expression gives. */
export async function frameIn(
  page: Page,
  realm: Realm,
  iframe: string,
): Promise<InnerFrame | null> {
  const handle = await realm.rawEvaluateHandle(iframe).catch(() => undefined);
  const delegate = innerPage(page)?.delegate;
  if (!handle || !delegate) return null;
  return delegate.getContentFrame(handle).finally(() => handle.dispose());
}
