// A changed screen's cause is the part of the page that changed, whichever checkpoint saw it.
import {
  describePlace,
  isChangedScreen,
  laterFailures,
  type StepResult,
  type VisualResult,
} from '@matinee/results';
import { firstLine, type FailureContext, type PossibleCause } from './failure-context.ts';
import { withoutIds } from './generated.ts';

type Region = NonNullable<VisualResult['regions']>[number];

/** What the pages of an app share, though its words differ from page to page. */
const sharedPart = /^<(header|nav|footer|aside)\b|^<[^>]* role="(banner|navigation|contentinfo)"/;
const namesBar = /header|nav|banner|masthead|top|bar/i;
const maxBarHeight = 200;

/** Nothing, for a change that is of no one part. */
function partAt(region: Region, { size }: VisualResult): string | undefined {
  const { element = '', x, y, width, height } = region;
  const [tag] = /^<[^>]*>/.exec(element) ?? [];
  const isWide = width >= (size?.width ?? Infinity) * 0.8;
  const isBar = isWide && y <= 16 && height <= maxBarHeight && namesBar.test(tag ?? element);
  // By its height, as a dialog's shade may lie over it on one of the screens.
  if (isBar) return `the bar at the top, ${height} high`;
  if (sharedPart.test(element)) return tag;
  if (element === '' || /^<(html|body)\b/.test(element)) return undefined;
  // Only its place tells an element without words from the next one.
  return tag === element ? `${tag} ${[x, y, width, height].join()}` : element;
}

/** Goes by the topmost change, as one that alters a height moves all that is below it. */
export function changedPart({ failure, generalise }: FailureContext, step: StepResult): string {
  const [topmost] = (step.visual?.regions ?? []).toSorted((a, b) => a.y - b.y || a.x - b.x);
  const part = topmost && step.visual && partAt(topmost, step.visual);
  return `screen ${part ? withoutIds(generalise(part)) : `${failure.result.name} ${step.key}`}`;
}

/** A run goes on past a changed screen, and a later one may have changed for another reason. */
export function laterScreenSuspects(context: FailureContext): PossibleCause[] {
  return laterFailures(context.failure.result)
    .filter(({ step }) => isChangedScreen(step))
    .map(({ place, step }) => ({
      kind: 'step',
      headline: firstLine(step.error ?? '', 300),
      identity: changedPart(context, step),
      weight: 35,
      evidence: [`At ${describePlace(place)}: ${step.title}`],
    }));
}
