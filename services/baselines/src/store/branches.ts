import { Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

/** How the default branch is stored. A run with no branch is on it. */
export const defaultBranch = '';

@Injectable()
export class Branches {
  private readonly defaults: string[];

  constructor(settings: Settings) {
    this.defaults = settings
      .get('MATINEE_DEFAULT_BRANCHES')
      .split(',')
      .map((name) => name.trim());
  }

  stored(name = defaultBranch): string {
    return this.defaults.includes(name) ? defaultBranch : name;
  }
}
