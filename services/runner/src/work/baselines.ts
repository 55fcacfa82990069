import type { FoundBaselineReply } from '@matinee/contracts';
import type { BaselineStore, Change, Screen } from '@matinee/replay';
import { type Gateway, withRetries } from '../link/gateway.ts';

const retryMs = 10_000;

/** The baselines of one attempt's test, on the server. */
export function baselinesAt(owner: Gateway): BaselineStore {
  const post = <Reply>(path: string, body: object): Promise<Reply> =>
    withRetries(AbortSignal.timeout(retryMs), () =>
      owner.post<Reply>(`/attempts/run/baselines/${path}`, body),
    );
  async function keep(screen: Screen, image: Buffer, change?: Change): Promise<string | undefined> {
    const { id } = await post<{ id?: string }>('keep', {
      screen,
      image: image.toString('base64'),
      change: change && { ...change, diff: change.diff.toString('base64') },
    });
    return id;
  }
  return {
    async find(screen) {
      const { baseline } = await post<FoundBaselineReply>('find', screen);
      return baseline && { ...baseline, image: Buffer.from(baseline.image, 'base64') };
    },
    establish: keep,
    propose: keep,
    withdraw: (screen) => post('withdraw', screen),
  };
}
