import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import type { Settings } from '../settings.ts';

const format = 1;
const nonceEnd = 13;
const tagEnd = 29;

/**
 * Encrypts with AES-256-GCM: a format byte, the nonce, the tag, then the data.
 * The context is authenticated, so a value that is copied to another row won't open.
 */
export class Key {
  readonly #bytes: Buffer;

  constructor(secret: string) {
    this.#bytes = createHash('sha256').update(secret).digest();
  }

  seal(text: string, context: string): Buffer<ArrayBuffer> {
    const nonce = randomBytes(nonceEnd - 1);
    const cipher = createCipheriv('aes-256-gcm', this.#bytes, nonce).setAAD(Buffer.from(context));
    const data = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return Buffer.concat([Buffer.of(format), nonce, cipher.getAuthTag(), data]);
  }

  /** Gives nothing for what another key sealed. */
  open(sealed: Uint8Array, context: string): string | undefined {
    try {
      const decipher = createDecipheriv('aes-256-gcm', this.#bytes, sealed.subarray(1, nonceEnd), {
        authTagLength: tagEnd - nonceEnd,
      });
      decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(nonceEnd, tagEnd));
      return Buffer.concat([decipher.update(sealed.subarray(tagEnd)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

/** The first key seals. A spare one only opens, so that replicas can change keys one by one. */
export type Keyring = [current: Key, ...spare: Key[]];

export function keyringOf(settings: Settings): Keyring {
  const { MATINEE_PII_ENCRYPTION_KEY: current, MATINEE_SPARE_ENCRYPTION_KEY: spare } =
    settings.pick('MATINEE_PII_ENCRYPTION_KEY', 'MATINEE_SPARE_ENCRYPTION_KEY');
  return spare === undefined ? [new Key(current)] : [new Key(current), new Key(spare)];
}

export function unseal(
  keys: Keyring,
  sealed: Uint8Array,
  context: string,
): { text: string; key: Key } | undefined {
  for (const key of keys) {
    const text = key.open(sealed, context);
    if (text !== undefined) return { text, key };
  }
  return undefined;
}

export const sealingContext = (namespace: string, what: string): string => `${namespace}/${what}`;
