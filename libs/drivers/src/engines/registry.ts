import { chromiumEngine } from './chromium.ts';
import type { EngineKind, Launched, LaunchSettings } from './way.ts';

export const engines: Record<string, EngineKind> = {
  chromium: chromiumEngine,
};

export const engineNames = Object.keys(engines);

export interface Engine {
  engine: string;
  name: string;
  canRender: boolean;
}

export interface Running extends Launched {
  runsPerLaunch?: number;
}

export async function launch(engine: string, settings: LaunchSettings): Promise<Running> {
  const kind = Object.hasOwn(engines, engine) ? engines[engine] : undefined;
  if (!kind) throw new Error(`The engine "${engine}" is not available here`);
  const way = kind.ways.find((each) => each.isThere(settings));
  if (!way) {
    const wanted = settings.headed ? `${kind.name} with a window` : kind.name;
    throw new Error(`${wanted} was not found. ${kind.installHint}`);
  }
  return { ...(await way.launch(settings)), runsPerLaunch: way.runsPerLaunch };
}

/** The engines that really start on this machine, of those that are wanted. */
export async function detectEngines(
  wanted = engineNames,
  settings: LaunchSettings = {},
): Promise<Engine[]> {
  const found = Object.entries(engines)
    .filter(([engine]) => wanted.includes(engine))
    .map(async ([engine, { name, canRender }]) => {
      const running = await launch(engine, settings).catch(() => undefined);
      await running?.close();
      return running ? [{ engine, name, canRender }] : [];
    });
  return (await Promise.all(found)).flat();
}
