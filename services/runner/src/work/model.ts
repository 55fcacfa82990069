import type { ModelPort } from '@matinee/replay';
import type { Gateway } from '../link/gateway.ts';

/** The server asks the model, so a runner never holds its key. */
export function modelAt(owner: Gateway): ModelPort {
  return {
    assess: (jpeg, prompt) =>
      owner.post('/attempts/run/model/assess', { image: jpeg.toString('base64'), prompt }),
    choose: (question) => owner.post('/attempts/run/model/choose', question),
  };
}
