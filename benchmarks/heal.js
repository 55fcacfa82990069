// How often the scorer finds an element again after a redesign, and how often it picks a wrong one:
// npm run bench:heal -- FILE [--misses]. docs/healing.md describes the file.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import * as heal from '../libs/heal/src/index.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' } },
});
if (positionals.length !== 1) {
  console.error('Usage: npm run bench:heal -- FILE [--misses]');
  process.exit(2);
}
const bytes = readFileSync(resolve(process.env.INIT_CWD ?? '.', positionals[0]));
const { sites } = JSON.parse(
  new TextDecoder().decode(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes),
);

/** The format has no roles, rows or test ids, and nothing of the old page but the target. */
function traitsOf(element, index) {
  const { tag, id, name, href, alt, classes, text, neighbourText, isButton, xpath } = element;
  const given = { id, name, href, label: text.trim() || alt, classes: classes.join(' ') };
  return {
    index,
    tag,
    role: tag === 'a' ? 'link' : isButton ? 'button' : undefined,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
    neighbours: neighbourText,
    box: [element.x, element.y, element.width, element.height],
    path: xpath,
  };
}

const cases = sites.flatMap(({ site, candidates, cases: own }) => {
  const pool = candidates.map(traitsOf);
  return own.map(({ target, accept, equivalent }) => {
    const right = new Set([...accept, ...equivalent]);
    const isRight = ({ candidate }) => right.has(candidate.index);
    const element = traitsOf(target);
    const present = heal.rank({ element }, pool);
    return { site, element, isRight, present, removed: present.filter((each) => !isRight(each)) };
  });
});

function outcomeOf({ present, removed, isRight }, thresholds) {
  const { chosen } = heal.decide(present, thresholds);
  return {
    found: chosen !== undefined && isRight(chosen),
    wrong: chosen !== undefined && !isRight(chosen),
    removedWrong: heal.decide(removed, thresholds).chosen !== undefined,
  };
}

const figures = ['found', 'wrong', 'removedWrong'];
const sharesOf = (outcomes) =>
  Object.fromEntries(
    figures.map((name) => [name, outcomes.filter((each) => each[name]).length / outcomes.length]),
  );
const inWords = (shares) =>
  figures.map((name) => `${name} ${(shares[name] * 100).toFixed(1)}%`).join(', ');

/** Judges each site with the thresholds that do best on all the others. A wrong pick costs three misses. */
function crossValidated() {
  const grid = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75].flatMap((score) =>
    [0.02, 0.05, 0.08, 0.12].map((lead) => cases.map((each) => outcomeOf(each, { score, lead }))),
  );
  return sites.flatMap(({ site }) => {
    const worth = (outcomes) => {
      const shares = sharesOf(outcomes.filter((_, at) => cases[at].site !== site));
      return shares.found - 3 * (shares.wrong + shares.removedWrong);
    };
    const [best] = grid.toSorted((a, b) => worth(b) - worth(a));
    return best.filter((_, at) => cases[at].site === site);
  });
}

function explain(each, { found, removedWrong }) {
  const line = (scored) =>
    scored
      ? `${scored.score.toFixed(2)} ${heal.describeTraits(scored.candidate).slice(0, 60)} at ${scored.candidate.box} ${scored.candidate.href?.slice(0, 70) ?? ''} ${scored.veto ?? ''}`
      : 'none';
  if (found && !removedWrong) return;
  console.log(`${each.site}: ${line({ score: 1, candidate: each.element })}`);
  const { chosen, refusal, eligible } = heal.decide(each.present);
  if (!found) {
    console.log(`  ${chosen ? `wrong: ${line(chosen)}` : `refused: ${refusal.slice(0, 100)}`}`);
    console.log(`  right: ${line(eligible.find(each.isRight) ?? each.present.find(each.isRight))}`);
  }
  if (removedWrong) console.log(`  once removed: ${line(heal.decide(each.removed).chosen)}`);
}

const outcomes = cases.map((each) => outcomeOf(each));
if (values.misses) for (const [at, each] of cases.entries()) explain(each, outcomes[at]);
console.log(`${cases.length} elements on ${sites.length} sites`);
if (sites.length > 1)
  console.log(`With thresholds chosen on the other sites: ${inWords(sharesOf(crossValidated()))}`);
console.log(`With the default thresholds: ${inWords(sharesOf(outcomes))}`);
console.log(JSON.stringify(sharesOf(outcomes)));
