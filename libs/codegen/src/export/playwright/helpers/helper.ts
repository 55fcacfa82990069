/** A piece of the exported file that makes Playwright do what the step means. */
export interface Helper {
  code: string;
  /** The other helpers that its code calls. */
  needs?: string[];
  imports?: string[];
}
