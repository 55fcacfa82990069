import { type Fingerprint, type FingerprintSets, type Slot, slotId } from '@matinee/heal';
import { RunEffects } from './run-effects.ts';

/** The fingerprints that a run was given, and those that it takes. */
export class FingerprintMemory {
  readonly taken: FingerprintSets = {};
  readonly effects = new RunEffects();
  private readonly known = new Map<string, Map<string, Fingerprint>>();
  private readonly seen = new Set<string>();

  /** Fingerprints are taken only for the tests that `given` names: someone keeps theirs. */
  constructor(
    given: FingerprintSets,
    readonly may: { heal: boolean; take: boolean },
  ) {
    for (const [source, fingerprints] of Object.entries(given))
      this.known.set(source, new Map(fingerprints.map((each) => [slotId(each), each])));
  }

  /** Never one that this run took: a page that changes within a run has not been redesigned. */
  recall(source: string, slot: Slot): Fingerprint | undefined {
    return this.known.get(source)?.get(slotId(slot));
  }

  /** True once for each slot whose fingerprint may be taken, however often a loop comes to it. */
  claim(source: string, slot: Slot): boolean {
    const id = JSON.stringify([source, slotId(slot)]);
    if (!this.may.take || !this.known.has(source) || this.seen.has(id)) return false;
    this.seen.add(id);
    return true;
  }

  keep(source: string, fingerprint: Fingerprint): void {
    (this.taken[source] ??= []).push(fingerprint);
  }
}
