import { diagnose, examinedCodec } from '@matinee/diagnosis';
import type { Diagnosis } from '@matinee/results';
import { RunsClient, sha256 } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

@Injectable()
export class Diagnoses {
  constructor(private readonly runs: RunsClient) {}

  async of(runId: string, tryNumber?: number): Promise<Diagnosis> {
    const { failureJson, lastPassJson } = await this.runs.readFailure({ runId, try: tryNumber });
    const diagnosis = diagnose(
      examinedCodec.decode(failureJson),
      lastPassJson === undefined ? undefined : examinedCodec.decode(lastPassJson),
    );
    // It goes into an index and into addresses, and a page's words can be long.
    const signature = sha256(diagnosis.signature).slice(0, 24);
    return { ...diagnosis, signature };
  }
}
