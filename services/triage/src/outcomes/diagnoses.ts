import type { FailureRequest } from '@matinee/contracts';
import { diagnose, examinedCodec } from '@matinee/diagnosis';
import type { Diagnosis } from '@matinee/results';
import { RunsClient, sha256 } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

@Injectable()
export class Diagnoses {
  constructor(private readonly runs: RunsClient) {}

  async of(request: FailureRequest): Promise<Diagnosis & { pageTree?: string }> {
    const { failureJson, lastPassJson, pageTree } = await this.runs.readFailure(request);
    const diagnosis = diagnose(
      examinedCodec.decode(failureJson),
      lastPassJson === undefined ? undefined : examinedCodec.decode(lastPassJson),
    );
    // It goes into an index and into addresses, and a page's words can be long.
    const signature = sha256(diagnosis.signature).slice(0, 24);
    return { ...diagnosis, signature, pageTree };
  }
}
