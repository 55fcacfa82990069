import { baselinesService } from '@matinee/baselines-service';
import { companionService } from '@matinee/companion-service';
import { gridService } from '@matinee/grid-service';
import { recordingsService } from '@matinee/recordings-service';
import { runsService } from '@matinee/runs-service';
import type { Environment } from '@matinee/service-kit';
import { sessionsService } from '@matinee/sessions-service';
import { startServices } from '@matinee/testing';
import { afterAll, afterEach, expect } from 'vitest';
import { agentService } from '../src/index.ts';
import { serveModel } from './model-server.ts';

/** The agent and the services that it calls, with a scripted model and no runner. */
export async function useAgent(env: Environment = {}) {
  const model = await serveModel();
  const services = await startServices(
    [
      gridService,
      recordingsService,
      sessionsService,
      baselinesService,
      companionService,
      runsService,
      agentService,
    ],
    env,
  );
  afterEach(() => expect(model.takeFaults()).toEqual([]));
  afterAll(async () => {
    await services.dispose();
    model.close();
  });
  return { ...services, model };
}
