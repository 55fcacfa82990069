import type { Redactor } from '@matinee/guard';
import {
  artifactNames,
  describePlace,
  type PerfMetrics,
  type StepPlace,
  type StepResult,
} from '@matinee/results';
import type { ArtifactStore } from './artifact-store.ts';

/** Gathers what a run's `measurePerf` steps found, for one file. */
export class Measurements {
  private readonly pages: (PerfMetrics & { step: string; name?: string })[] = [];

  constructor(private readonly redactor: Redactor) {}

  add(place: StepPlace, { name, perfMetrics }: StepResult): void {
    if (!perfMetrics) return;
    const texts = this.redactor.deep({ name, url: perfMetrics.url }, undefined, 'message');
    this.pages.push({ step: describePlace(place), ...perfMetrics, ...texts });
  }

  saveTo(store: ArtifactStore): void {
    if (this.pages.length === 0) return;
    store.saveText(
      'The measurements',
      artifactNames.performance,
      JSON.stringify(this.pages, undefined, 2),
    );
  }
}
