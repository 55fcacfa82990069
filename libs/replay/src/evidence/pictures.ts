import type { StepPlace } from '@matinee/results';
import type { ScreenFrame } from '../driver/facets.ts';

/** A frame this soon after a step shows what the step did. A later one shows something else. */
const settleMs = 250;

/** Gives each finished step the frame that best shows how it left the page. */
export class Pictures {
  private latest: Buffer | undefined;
  private waiting: { place: StepPlace; endedAt: number }[] = [];

  constructor(private readonly assign: (jpeg: Buffer, places: StepPlace[]) => void) {}

  get isWaiting(): boolean {
    return this.waiting.length > 0;
  }

  stepEnded(place: StepPlace): void {
    this.waiting.push({ place, endedAt: Date.now() });
  }

  onFrame({ jpeg, at }: Pick<ScreenFrame, 'jpeg' | 'at'>): void {
    this.settle(this.latest, at - settleMs);
    this.settle(jpeg, at);
    this.latest = jpeg;
  }

  finish(): void {
    this.settle(this.latest, Infinity);
  }

  private settle(jpeg: Buffer | undefined, endedBy: number): void {
    const due = this.waiting.filter(({ endedAt }) => endedAt <= endedBy);
    if (!jpeg || due.length === 0) return;
    this.waiting = this.waiting.slice(due.length);
    this.assign(
      jpeg,
      due.map(({ place }) => place),
    );
  }
}
