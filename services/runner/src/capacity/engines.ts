import { engineNames, startupProblem, wayOf } from '@matinee/drivers';
import { Log } from '@matinee/service-kit';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { RunnerSettings } from '../runner-settings.ts';

/** The engines that this runner may offer and has seen start. */
@Injectable()
export class Engines implements OnModuleInit, OnApplicationShutdown {
  readonly offered: string[] = [];
  onChange = (): void => {};
  private looking = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly settings: RunnerSettings,
    private readonly log: Log,
  ) {}

  /** One engine is enough to join with. The others are tried meanwhile, and offered as they start. */
  async onModuleInit(): Promise<void> {
    const waiting = this.wanted();
    while (waiting.length > 0 && this.offered.length === 0)
      await this.tryEach(waiting.splice(0, 1));
    this.looking = this.tryEach(waiting);
    if (this.offered.length === 0)
      this.log.warn(
        'Found no browser, so this runner takes no jobs. `matinee doctor` says what to install.',
      );
  }

  /** Resolves once every engine has been tried. */
  get settled(): Promise<void> {
    return this.looking;
  }

  /** For after an installation. */
  lookAgain(): Promise<void> {
    this.looking = this.looking.then(() => this.tryEach(this.wanted()));
    return this.looking;
  }

  async onApplicationShutdown(): Promise<void> {
    this.isClosed = true;
    await this.looking;
  }

  /** One that was asked for by name is tried even if it isn't there, so that the log says so. */
  private wanted(): string[] {
    return engineNames.filter(
      (engine) =>
        !this.offered.includes(engine) &&
        (this.settings.engines?.has(engine) ?? wayOf(engine) !== undefined),
    );
  }

  private async tryEach(engines: string[]): Promise<void> {
    for (const engine of engines) {
      if (this.isClosed) return;
      const reason = await startupProblem(engine);
      if (reason === undefined) {
        this.offered.push(engine);
        this.onChange();
      } else this.log.warn({ engine, reason }, "An engine doesn't start, and is not offered");
    }
  }
}
