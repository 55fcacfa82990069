import { forbidden, Postgres, Refusal, Settings, sha256 } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { RateLimiterPostgres } from 'rate-limiter-flexible';
import { newSecret } from '../access/tokens.ts';

const windowSeconds = 15 * 60;
/** Argon2id, with RFC 9106's memory and passes for a small machine. */
const cost = { memoryCost: 65_536, timeCost: 3 };

/** Hashes passwords, and limits wrong guesses across all replicas. */
@Injectable()
export class Passwords {
  readonly areAllowed: boolean;
  private readonly byAccount: RateLimiterPostgres;
  private readonly byAddress: RateLimiterPostgres;
  private decoy?: Promise<string>;

  constructor(postgres: Postgres, settings: Settings) {
    this.areAllowed = settings.get('MATINEE_PASSWORDS');
    const limiter = (keyPrefix: string, points: number): RateLimiterPostgres =>
      new RateLimiterPostgres({
        storeClient: postgres.pool,
        storeType: 'pool',
        tableName: 'sign_in_attempts',
        tableCreated: true,
        duration: windowSeconds,
        keyPrefix,
        points,
      });
    this.byAccount = limiter('account', 10);
    this.byAddress = limiter('address', 100);
  }

  hash(password: string): Promise<string> {
    this.demandAllowed();
    return hash(password.normalize('NFKC'), cost);
  }

  /** Takes as long for an account that doesn't exist, so that the time doesn't tell. */
  async isRight(
    guess: { email: string; password: string; address: string },
    stored?: string | null,
  ): Promise<boolean> {
    this.demandAllowed();
    const [account, address] = [sha256(guess.email), sha256(guess.address)];
    // Counted before the check, or many guesses at once would all get through.
    await this.spend(this.byAddress, address);
    await this.spend(this.byAccount, account);
    const against = stored ?? (await (this.decoy ??= hash(newSecret(), cost)));
    if (!(await verify(against, guess.password.normalize('NFKC')))) return false;
    await Promise.all([this.forgive(guess.email), this.byAddress.reward(address)]);
    return true;
  }

  async forgive(email: string): Promise<void> {
    await this.byAccount.delete(sha256(email));
  }

  private async spend(limiter: RateLimiterPostgres, key: string): Promise<void> {
    const { consumedPoints, msBeforeNext } = await limiter.penalty(key);
    if (consumedPoints <= limiter.points) return;
    const minutes = Math.ceil(msBeforeNext / 60_000);
    throw new Refusal(
      429,
      'too_many_attempts',
      `Too many wrong passwords. Try again in ${minutes} min.`,
    );
  }

  private demandAllowed(): void {
    if (!this.areAllowed) throw forbidden('This server takes no passwords. Use single sign-on.');
  }
}
