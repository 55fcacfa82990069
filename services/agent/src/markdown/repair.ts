import {
  describeInFull,
  describeTraits,
  type Fingerprint,
  variablesIn,
  vetoOfRenamed,
  wantedBy,
} from '@matinee/heal';
import { describeStep, type Step, writtenKey } from '@matinee/steps';
import { z } from 'zod';
import { type Loop, tool, type ToolResult } from '../loop/loop.ts';
import { briefingFor, type Page } from '../loop/page.ts';
import { type ItemStep, quotesIn } from './checklist.ts';
import type { MarkdownFile, KeptSteps } from './markdown-file.ts';
import { isStepFailure, type Outcome, timed } from './recording.ts';

type Replacement = { fingerprint: Fingerprint; refusal?: undefined } | { refusal: string };

const instructions = `A step of a UI test can't find its element. Decide whether the same control is still there
under another name or in another place, and choose it. If it is gone, choose nothing: the app is then broken,
and another way to the same result would hide that.`;

/** One choice, which then has to pass the healer's vetoes. A second would only be a search for one that does. */
async function replacementFor(
  old: Fingerprint,
  step: Step,
  page: Page,
  loop: Loop,
): Promise<Replacement> {
  const choosing = z.strictObject({ ref: z.string().optional(), reason: z.string() });
  const choose = tool(
    'choose',
    'Names the control, or without a ref, says that it is gone.',
    choosing,
    async ({ ref, reason }): Promise<ToolResult<Replacement>> => {
      if (!ref) return { text: reason, outcome: { refusal: `the agent reports: ${reason}` } };
      // A hover changes nothing, and gives the element's lasting target and its fingerprint.
      await page.act({ type: 'hover', target: { ref } });
      const hover = (await page.session()).steps.at(-1);
      const key = hover && writtenKey(hover);
      const found = (await page.fingerprints()).find((each) => each.step === key);
      if (!found) return { text: reason, outcome: { refusal: "its choice couldn't be examined" } };
      const title = describeTraits(found.element);
      const veto = vetoOfRenamed(wantedBy(old, String), found.element);
      const outcome = veto
        ? { refusal: `the agent chose ${title}, which ${veto}` }
        : { fingerprint: { ...found, step: old.step } };
      return { text: veto ?? reason, title, failed: veto !== undefined, outcome };
    },
  );
  const lost = { step: describeStep(step), intent: step.intent, lost: describeInFull(old.element) };
  await loop.tell('user', JSON.stringify(lost), 'prompt');
  return loop.run<Replacement>([...page.readingTools, choose]);
}

/** Why a lost element is the test's subject, and not merely its way. */
function whyFixed({ element, target }: Fingerprint, text = ''): string | undefined {
  if (variablesIn(target).length > 0) return 'its target comes from a variable';
  const label = element.label?.toLowerCase();
  const named = quotesIn(text).find((quote) => label?.includes(quote.toLowerCase()));
  return named && `the text asks for "${named}"`;
}

interface LiveReplay {
  file: MarkdownFile;
  kept: KeptSteps;
  page: Page;
  /** Absent where nothing may be repaired. */
  loop?: Loop;
  onRepair: (note: string) => Promise<void>;
}

/**
 * Does kept steps in a live session. A model may replace the lost target of an action, and nothing
 * else: no step is added or dropped, and no value or assertion changes.
 */
export async function replayLive(replay: LiveReplay): Promise<Outcome> {
  const { file, kept, page, loop, onRepair } = replay;
  const itemSteps: ItemStep[] = [];
  let { fingerprints } = kept;
  let isBriefed = false;
  const failureOf = (step: Step): Promise<string | undefined> =>
    page.act({ ...timed(step, file) }, { record: false }).then(
      () => undefined,
      (error: unknown) => {
        if (!isStepFailure(error)) throw error;
        return `${describeStep(step)}: ${error.message}`;
      },
    );

  for (const { item, step } of kept.itemSteps) {
    const failure = await failureOf(step);
    if (failure === undefined || step.allowFail) {
      itemSteps.push({ item, step });
      continue;
    }
    const old = fingerprints.find(
      (each) => each.step === writtenKey(step) && each.field === 'target',
    );
    if (!old || !loop) return { error: failure };
    // One that is hidden, doubled or out of reach is the app's doing.
    const { count, hidden, error } = await page.call('POST /live-sessions/{id}/count', {
      body: { target: old.target },
    });
    if (count + hidden > 0 || error !== undefined) return { error: failure };
    const fixed = whyFixed(old, file.items[item ?? -1]?.text);
    if (fixed) return { error: `${failure}. It was not repaired, as ${fixed}` };

    if (!isBriefed)
      await loop.tell('system', `${instructions}\n${briefingFor(page.site)}`, 'prompt');
    isBriefed = true;
    const found = await replacementFor(old, step, page, loop);
    if (found.refusal !== undefined)
      return { error: `${failure}. It was not repaired, as ${found.refusal}` };
    const { fingerprint } = found;
    const repaired = { ...step, target: fingerprint.target } as Step;
    await onRepair(`${describeStep(step)} became: ${describeStep(repaired)}`);
    const again = await failureOf(repaired);
    if (again !== undefined) return { error: again };
    itemSteps.push({ item, step: repaired });
    fingerprints = fingerprints.map((each) => (each === old ? fingerprint : each));
  }
  return { kept: { itemSteps, fingerprints } };
}
