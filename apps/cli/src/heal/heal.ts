import { BadInput, counted } from '@matinee/basics';
import { slotId, withRejection } from '@matinee/heal';
import { describeTarget } from '@matinee/steps';
import { faultIn, shortPath } from '../run/load/files.ts';
import { oneLine, paint } from '../style.ts';
import { changeFingerprints } from './fingerprint-file.ts';
import { preparePatch } from './patch-file.ts';
import { type Pending, readPending, writePending } from './pending.ts';

const filesOf = (heals: Pending[]): [string, Pending[]][] =>
  [...new Set(heals.map(({ file }) => file))].map((file) => [
    file,
    heals.filter((heal) => heal.file === file),
  ]);

function list(heals: Pending[]): void {
  for (const { number, file, test, target, to, description, withheld } of heals) {
    const lines = [
      oneLine(`${number}. ${shortPath(file)}: ${test}`),
      paint('red', oneLine(`   - ${describeTarget(target)}`)),
      paint('green', oneLine(`   + ${describeTarget(to)}`)),
      paint('dim', oneLine(`   ${withheld ?? `It found ${description}`}`)),
    ];
    console.log(lines.join('\n'));
  }
  console.log('\nNext: matinee heal accept [NUMBER…], or matinee heal reject NUMBER…');
}

function accept(heals: Pending[]): void {
  const withheld = heals.find((heal) => heal.withheld !== undefined);
  if (withheld) throw new BadInput(`Heal ${withheld.number}: ${withheld.withheld}`);
  // No file changes unless all can.
  const patches = filesOf(heals).map(([file, own]) => ({
    file,
    own,
    write: preparePatch(file, own),
  }));
  for (const { file, own, write } of patches) {
    try {
      write();
    } catch (error) {
      throw faultIn(file, error);
    }
    console.log(`Changed ${counted(own.length, 'target')} in ${shortPath(file)}`);
  }
}

function reject(heals: Pending[]): void {
  for (const [file, own] of filesOf(heals)) {
    changeFingerprints(file, (name, stored) =>
      stored.map((fingerprint) =>
        own
          .filter((heal) => heal.test === name && slotId(heal) === slotId(fingerprint))
          .reduce(
            (sofar, { description, to }) => withRejection(sofar, { description, target: to }),
            fingerprint,
          ),
      ),
    );
  }
  console.log(`Rejected ${counted(heals.length, 'heal')}, which won't be tried again`);
}

export function reviewHeals(
  decision: 'accept' | 'reject' | undefined,
  numbers: string[],
  output: string,
): void {
  const pending = readPending(output);
  const named = numbers.map((text) => {
    const heal = pending.find(({ number }) => String(number) === text);
    if (!heal) throw new BadInput(`There is no heal ${text}. List them with: matinee heal`);
    return heal;
  });
  if (pending.length === 0) return console.log(`The last run left no heals in ${output}.`);
  if (decision === undefined) return list(pending);

  const offered = pending.filter(({ withheld }) => withheld === undefined);
  const all = decision === 'accept' && offered.length > 0 ? offered : pending;
  const chosen = named.length > 0 ? [...new Set(named)] : all;
  (decision === 'accept' ? accept : reject)(chosen);
  writePending(
    output,
    pending.filter((heal) => !chosen.includes(heal)),
  );
}
