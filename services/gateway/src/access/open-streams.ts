import { subjects } from '@matinee/contracts';
import { Bus, type Identity } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Tokens } from './tokens.ts';

/** In case the broker lost the news of a revocation. */
const recheckMs = 20_000;

@Injectable()
export class OpenStreams {
  constructor(
    private readonly tokens: Tokens,
    private readonly bus: Bus,
  ) {}

  /** Calls `end` as soon as the token is revoked or expires. Gives the function that stops watching. */
  watch(identity: Identity, end: () => void): () => void {
    const { tokenId, expiresAt = Infinity } = identity;
    if (tokenId === undefined) return () => undefined;
    const unsubscribe = this.bus.subscribe(subjects.tokenRevoked(tokenId), end);
    const recheck = setInterval(
      () =>
        void this.tokens.isValid(identity).then(
          (isValid) => isValid || end(),
          () => undefined,
        ),
      recheckMs,
    );
    // A stream that outlives the longest timer is simply opened again.
    const expiry = setTimeout(end, Math.min(expiresAt - Date.now(), 2 ** 31 - 1));
    return () => {
      unsubscribe();
      clearInterval(recheck);
      clearTimeout(expiry);
    };
  }
}
