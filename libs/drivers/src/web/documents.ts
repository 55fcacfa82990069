import {
  type PageDocument,
  type PageScripts,
  type Remote,
  scriptGlobal,
  type ScriptName,
} from '@matinee/checks/page';
import { checkSources } from '@matinee/probe';
import { Interrupted } from '../base/errors.ts';
import { placementInTab, topPlacement } from './placement.ts';
import type { WebSession } from './session.ts';
import type { World } from './world.ts';

// An element whose id is the script's name also shows as a global, so only an own property counts.
const callScript = `async function (name, method, given) {
  return Object.hasOwn(globalThis, name) ? { result: await globalThis[name][method](...given) } : null;
}`;

async function call(
  world: World,
  name: ScriptName,
  method: string,
  given: unknown[],
): Promise<unknown> {
  const send = async (): Promise<{ result?: unknown } | null> =>
    (await world.run(callScript, [scriptGlobal(name), method, given])) as object | null;
  let answer = await send();
  if (!answer) {
    await world.run(`function () { ${(await checkSources[name]()).source}\n}`, []);
    answer = await send();
  }
  if (!answer) throw new Interrupted('the page is being replaced');
  return answer.result;
}

function documentOf(world: World, place: PageDocument['place']): PageDocument {
  return {
    place,
    script: <Name extends ScriptName>(name: Name) =>
      new Proxy({} as Remote<PageScripts[Name]>, {
        get:
          (_script, method: string) =>
          (...given: unknown[]) =>
            call(world, name, method, given),
      }),
    async enter(frameRef) {
      const placed = await world.call('placeFrame', frameRef);
      const inner = 'obstacle' in placed ? topPlacement : placed;
      return documentOf(await world.tab.worldIn(world, frameRef), placementInTab(inner, place));
    },
    driverRef: (ref) => `${world.frameId} ${ref}`,
  };
}

export async function topDocument(session: WebSession): Promise<PageDocument> {
  return documentOf(await session.tab.mainWorld(), topPlacement);
}

/** For each new document, so that it keeps the timings of all its requests. */
export const keepTimingsScript = 'performance.setResourceTimingBufferSize(10000)';
