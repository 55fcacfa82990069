import {
  type Fingerprint,
  fingerprintOf,
  type Sighting,
  slotsOfStep,
  targetId,
} from '@matinee/heal';
import type { Step, Target } from '@matinee/steps';

const maxKept = 50;

// A document doesn't know which frame it is in.
const idOf = (target: Target): string =>
  targetId(typeof target === 'string' ? target : { ...target, frame: undefined });

/** What the latest targets were like when they were named, for the steps that they end up in. */
export class Sightings {
  private readonly latest = new Map<string, Fingerprint>();

  note(target: Target, sighting: Sighting): void {
    this.keep(fingerprintOf({ step: '', field: 'target', target }, sighting));
  }

  keep(fingerprint: Fingerprint): void {
    const id = idOf(fingerprint.target);
    this.latest.delete(id);
    this.latest.set(id, fingerprint);
    const [oldest = ''] = this.latest.keys();
    if (this.latest.size > maxKept) this.latest.delete(oldest);
  }

  fingerprintsOf(step: Step, key: string): Fingerprint[] {
    return slotsOfStep(step, key).flatMap((slot) => {
      const seen = this.latest.get(idOf(slot.target));
      return seen ? { ...seen, ...slot } : [];
    });
  }
}
