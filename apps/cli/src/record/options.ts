import type { EmulationOptions } from '../emulation-options.ts';

export interface RecordOptions extends EmulationOptions {
  output?: string;
  name?: string;
  viewport?: string;
  storageState?: string;
  saveSignIn?: string;
}
