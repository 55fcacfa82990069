import type { AuditFinding, AuditReport } from '@matinee/results';
import { severities, type Severity } from '@matinee/steps';
import pTimeout from 'p-timeout';
import { allDocuments, type Framed, inTab } from '../frames.ts';
import type { PageDocument } from '../page.ts';
import { causeOf } from '../wording.ts';
import { type AxePass, axePass } from './axe-pass.ts';

interface Found extends Omit<AuditFinding, 'element'> {
  framed: Framed;
  ref: string | null;
}

// A report has to fit into one message of 1 MB.
const maxListed = 300;
const maxForRule = 50;
const calmMs = 3000;
const maxElements = 100_000;

const rank = ({ severity }: { severity: Severity }): number => severities.indexOf(severity);

/** Sorts axe-core's nodes by document, and gives each its ref. */
async function locate<Node extends { path: string[] }>(
  { documents }: AxePass,
  nodes: Node[],
): Promise<{ framed: Framed; nodes: (Node & { ref: string | null })[] }[]> {
  const located = [];
  for (const [key, framed] of documents) {
    const own = nodes.filter(({ path }) => JSON.stringify(path.slice(0, -1)) === key);
    if (own.length === 0) continue;
    const refs = await framed.document
      .script('axe')
      .refsOf(own.map(({ path }) => path.at(-1) ?? ''));
    located.push({ framed, nodes: own.map((node, at) => ({ ...node, ref: refs[at] ?? null })) });
  }
  return located;
}

/** Decides what axe-core can't: text in the colour of its background, and text on a gradient. */
async function secondOpinion(pass: AxePass): Promise<{ found: Found[]; undecided: number }> {
  const open = pass.undecided.filter(({ why }) => why === 'equalRatio' || why === 'bgGradient');
  const found: Found[] = [];
  let undecided = pass.undecided.length - open.length;
  for (const { framed, nodes } of await locate(pass, open)) {
    const judged = await framed.document
      .script('reader')
      .contrast(nodes.flatMap(({ ref }) => ref ?? []));
    undecided += judged.undecided;
    found.push(...judged.faults.map((fault) => ({ ...fault, framed })));
  }
  return { found, undecided };
}

async function basics(top: PageDocument): Promise<Found[]> {
  const found: Found[] = [];
  for (const framed of await allDocuments(top))
    for (const fault of await framed.document.script('reader').basics())
      found.push({ ...fault, framed });
  return found;
}

async function listed(found: Found[]): Promise<AuditFinding[]> {
  const seen = new Map<string, number>();
  const kept = found
    .toSorted((a, b) => rank(a) - rank(b))
    .filter(({ rule }) => (seen.set(rule, (seen.get(rule) ?? 0) + 1).get(rule) ?? 0) <= maxForRule)
    .slice(0, maxListed);
  return Promise.all(
    kept.map(async ({ framed, ref, ...finding }) => {
      const [element] = ref === null ? [] : await framed.document.script('reader').describe([ref]);
      const gone = { preview: 'An element that has since gone', selector: 'html' };
      return { ...finding, element: inTab(framed, element ?? gone) };
    }),
  );
}

/** Rejects with the cause for a page that is too large, or that takes longer than `maxMs`. */
export async function audit(top: PageDocument, maxMs: number): Promise<AuditReport> {
  await top.script('reader').calm(calmMs);
  const size = await top.script('reader').size();
  if (size > maxElements)
    throw new Error(`it has ${size} elements, and an audit takes at most ${maxElements}`);
  const message = `checking its ${size} elements takes more than ${Math.round(maxMs)} ms. Give the step a longer timeoutMs`;
  return pTimeout(examine(top, maxMs * 0.8), { milliseconds: maxMs, message });
}

async function examine(top: PageDocument, maxMs: number): Promise<AuditReport> {
  const { url } = await top.script('reader').look([]);
  const counts = { critical: 0, serious: 0, moderate: 0, minor: 0 };
  const axe: AuditReport['axe'] = { rules: [] };
  const pass = await axePass(top, maxMs).catch((error: unknown) => {
    axe.skipped = `axe-core couldn't run: ${causeOf(error)}`;
  });
  const { found, undecided } = pass
    ? await secondOpinion(pass)
    : { found: await basics(top), undecided: 0 };
  for (const { severity } of found) counts[severity] += 1;

  if (pass) {
    axe.version = pass.version;
    if (pass.gaps.length > 0)
      axe.skipped = `axe-core couldn't run ${pass.gaps.slice(0, 5).join('; ')}`;
    for (const { id, help, helpUrl, nodes: all } of pass.violations) {
      const worstFirst = all.toSorted((a, b) => rank(a) - rank(b));
      for (const { severity } of all) counts[severity] += 1;
      const severity = worstFirst[0]?.severity ?? 'minor';
      axe.rules.push({ id, severity, help, helpUrl, count: all.length });
      for (const { framed, nodes } of await locate(pass, worstFirst.slice(0, maxForRule)))
        for (const { path: _path, ...node } of nodes)
          found.push({ rule: `axe:${id}`, message: help, helpUrl, ...node, framed });
    }
  }
  return { url, counts, findings: await listed(found), undecided, axe };
}

/** How many findings are this severe or worse, and those of them that are listed. */
export function findingsFrom(
  { counts, findings }: AuditReport,
  severity: Severity,
): { count: number; findings: AuditFinding[] } {
  const least = rank({ severity });
  return {
    count: severities.slice(0, least + 1).reduce((sum, each) => sum + counts[each], 0),
    findings: findings.filter((finding) => rank(finding) <= least),
  };
}
