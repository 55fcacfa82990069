import { comment, type Lines } from '../source.ts';
import { actionHelpers } from './actions.ts';
import { checkHelpers } from './checks.ts';
import { dataHelpers } from './data.ts';
import { flowHelpers } from './flow.ts';
import type { Helper } from './helper.ts';
import { networkHelpers } from './network.ts';

export const helpers = {
  ...actionHelpers,
  ...dataHelpers,
  ...networkHelpers,
  ...flowHelpers,
  ...checkHelpers,
};
export type HelperName = keyof typeof helpers;

const playwrightTypes = ['BrowserContext', 'Download', 'Locator', 'Page', 'Request', 'Response'];

/** The code of some helpers and of those that they need, with what it imports. */
export function helperCode(names: Set<HelperName>): {
  parts: Lines[];
  types: string[];
  imports: string[];
} {
  const all: Record<string, Helper> = helpers;
  const needed = new Set<string>(names);
  for (const name of needed) for (const other of all[name]?.needs ?? []) needed.add(other);
  const used = Object.entries(all).flatMap(([name, helper]) => (needed.has(name) ? helper : []));
  const heading = [comment('These helpers bring Playwright in line with Matinee.')];
  return {
    parts: used.length > 0 ? [heading, ...used.map(({ code }) => [code.trim()])] : [],
    types: playwrightTypes.filter((type) =>
      used.some(({ code }) =>
        new RegExp(String.raw`[ <\[]${type}[,;>)\[\]]|: ${type} `).test(code),
      ),
    ),
    imports: [...new Set(used.flatMap(({ imports = [] }) => imports))].toSorted(),
  };
}
