import { messageOf } from '@matinee/basics';
import type { Redactor } from '@matinee/guard';
import type { HealAdvice, VisualAssessment } from '@matinee/results';
import type { Driver } from './driver/driver.ts';
import type { Evidence } from './evidence/evidence.ts';

export interface HealQuestion {
  /** The step in words, and what its author says that it is for. */
  step: string;
  intent?: string;
  lost: string;
  candidates: string[];
}

/** What a run may ask of a model. Whoever provides it holds the key. */
export interface ModelPort {
  assess: (jpeg: Buffer, prompt: string | undefined) => Promise<VisualAssessment>;
  choose: (question: HealQuestion) => Promise<HealAdvice>;
}

/** A port answers within this, if only to say that the model didn't. */
export const adviceMs = 120_000;

const noPort = 'Only a run on a server can ask a model';

/** Asks a model on behalf of a run, and keeps its secrets out of the question. */
export class ModelClient {
  private pictures = 0;

  constructor(
    private readonly port: ModelPort | undefined,
    private readonly evidence: Evidence,
    private readonly redactor: Redactor,
    readonly mayHeal: boolean,
  ) {}

  async assess(driver: Driver, prompt: string | undefined): Promise<VisualAssessment> {
    await driver.cover?.ready();
    const at = Date.now();
    const data = await driver.screenshot({ format: 'jpeg' });
    if (!this.evidence.coversSecrets || driver.cover?.heldAt(at) === false)
      return { notEvaluated: 'No picture could be taken with the secrets covered' };
    const image = `assessed-${++this.pictures}.jpg`;
    this.evidence.keep('Assessed screens', { name: image, contentType: 'image/jpeg', data });
    const assessment = await this.port
      ?.assess(data, this.redactor.deep(prompt))
      .catch((error: unknown) => ({ notEvaluated: messageOf(error) }));
    return { ...(assessment ?? { notEvaluated: noPort }), image };
  }

  async choose(question: HealQuestion): Promise<HealAdvice> {
    const advice = await this.port
      ?.choose(this.redactor.deep(question))
      .catch((error: unknown) => ({ reason: messageOf(error) }));
    return advice ?? { reason: noPort };
  }
}
