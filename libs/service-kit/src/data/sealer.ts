import { Injectable } from '@nestjs/common';
import { unavailable } from '../errors.ts';
import { currentIdentity } from '../identity.ts';
import { Settings } from '../settings.ts';
import { type Keyring, keyringOf, sealingContext, unseal } from './keyring.ts';

const contextOf = (what: string): string => sealingContext(currentIdentity().namespace, what);

/**
 * Encrypts what is stored, bound to the namespace and to `what`. It goes in a column named
 * `sealed`, whose table the service's `stored.ts` lists for a rotation of the key.
 */
@Injectable()
export class Sealer {
  private readonly keys: Keyring;

  constructor(settings: Settings) {
    this.keys = keyringOf(settings);
  }

  seal(text: string, what: string): Uint8Array<ArrayBuffer> {
    return this.keys[0].seal(text, contextOf(what));
  }

  open(sealed: Uint8Array, what: string): string {
    const opened = unseal(this.keys, sealed, contextOf(what));
    if (!opened)
      throw unavailable(
        `The ${what} can't be decrypted: MATINEE_PII_ENCRYPTION_KEY is not the key that it was stored with`,
      );
    return opened.text;
  }
}
