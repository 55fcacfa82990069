import { engineNames } from '@matinee/contracts';
import { launcherOf } from '@matinee/drivers';
import { conflict } from '@matinee/service-kit';
import { type InstallableEngine, installableEngines } from '../../doctor/install-commands.ts';
import { installEngine } from '../../doctor/install-engine.ts';

export interface EngineState {
  engine: InstallableEngine;
  name: string;
  isThere: boolean;
  isInstalling: boolean;
  /** Why it doesn't start after an installation, with the end of the installer's output. */
  problem?: string;
}

const keptOutput = 1500;

/** The engines of this machine, and the one that is being fetched. */
export class NodeEngines {
  private installing?: InstallableEngine;
  private readonly problems = new Map<InstallableEngine, string | undefined>();

  get state(): EngineState[] {
    return installableEngines.map((engine) => ({
      engine,
      name: engineNames[engine],
      isThere: launcherOf(engine) !== undefined,
      isInstalling: engine === this.installing,
      problem: this.problems.get(engine),
    }));
  }

  /** Throws at once while another is being fetched, since package managers take a lock. */
  install(engine: InstallableEngine): Promise<void> {
    if (this.installing)
      throw conflict('installing', `${engineNames[this.installing]} is still being installed`);
    this.installing = engine;
    this.problems.delete(engine);
    let output = '';
    const print = (text: string): void => void (output = (output + text).slice(-keptOutput));
    return installEngine(engine, { print, hasTerminal: false })
      .then((problem) => void this.problems.set(engine, problem && `${problem}\n\n${output}`))
      .finally(() => (this.installing = undefined));
  }
}
