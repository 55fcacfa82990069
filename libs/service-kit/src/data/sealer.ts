import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { unavailable } from '../errors.ts';
import { currentIdentity } from '../identity.ts';
import { keySetting, Settings } from '../settings.ts';

const format = 1;
const nonceEnd = 13;
const tagEnd = 29;

/**
 * Encrypts what is stored, with AES-256-GCM: a format byte, the nonce, the tag, then the data.
 * The namespace and `what` are authenticated, so a value that is copied to another row won't open.
 */
@Injectable()
export class Sealer {
  private readonly key: Buffer;

  constructor(settings: Settings) {
    this.key = createHash('sha256')
      .update(settings.text('MATINEE_ENCRYPTION_KEY', keySetting))
      .digest();
  }

  seal(text: string, what: string): Uint8Array<ArrayBuffer> {
    const nonce = randomBytes(nonceEnd - 1);
    const cipher = createCipheriv('aes-256-gcm', this.key, nonce).setAAD(contextOf(what));
    const data = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return Buffer.concat([Buffer.of(format), nonce, cipher.getAuthTag(), data]);
  }

  open(sealed: Uint8Array, what: string): string {
    const decipher = createDecipheriv('aes-256-gcm', this.key, sealed.subarray(1, nonceEnd)).setAAD(
      contextOf(what),
    );
    decipher.setAuthTag(sealed.subarray(nonceEnd, tagEnd));
    try {
      return Buffer.concat([decipher.update(sealed.subarray(tagEnd)), decipher.final()]).toString();
    } catch {
      throw unavailable(
        `The ${what} can't be decrypted: MATINEE_ENCRYPTION_KEY is not the key that it was stored with`,
      );
    }
  }
}

function contextOf(what: string): Buffer {
  return Buffer.from(`${currentIdentity().namespace}/${what}`);
}
