import {
  type Fingerprint,
  fingerprintOf,
  type ElementSnapshot,
  slotsOfStep,
  targetId,
} from '@matinee/heal';
import { RecentMap } from '@matinee/replay';
import type { Step, Target } from '@matinee/steps';

const maxKept = 50;

// A document doesn't know which frame it is in.
const idOf = (target: Target): string =>
  targetId(typeof target === 'string' ? target : { ...target, frame: undefined });

/** What the latest targets were like when they were named, for the steps that they end up in. */
export class FingerprintCache {
  private readonly latest = new RecentMap<Fingerprint>(maxKept);

  note(target: Target, sighting: ElementSnapshot): void {
    this.keep(fingerprintOf({ step: '', field: 'target', target }, sighting));
  }

  keep(fingerprint: Fingerprint): void {
    this.latest.set(idOf(fingerprint.target), fingerprint);
  }

  fingerprintsOf(step: Step, key: string): Fingerprint[] {
    return slotsOfStep(step, key).flatMap((slot) => {
      const seen = this.latest.get(idOf(slot.target));
      return seen ? { ...seen, ...slot } : [];
    });
  }
}
