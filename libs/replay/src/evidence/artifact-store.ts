import { messageOf } from '@matinee/basics';
import type { RunEvent } from '@matinee/results';
import pLimit from 'p-limit';
import type { NamedFile, ReplayPorts } from '../job.ts';

/** Saves evidence in the background, in order. What can't be kept becomes a note, once. */
export class ArtifactStore {
  private readonly inOrder = pLimit(1);
  private readonly noted = new Set<string>();

  constructor(
    private readonly ports: Pick<ReplayPorts, 'saveArtifact' | 'abandon'>,
    private readonly emit: (event: RunEvent) => void,
  ) {}

  get saved(): Promise<void> {
    return this.inOrder(() => {});
  }

  /** `what` begins a sentence, such as "The video". */
  save(what: string, file: NamedFile, onSaved?: () => void): void {
    void this.inOrder(() =>
      this.attempt(what, async () => {
        if (this.ports.abandon?.aborted) return;
        this.emit({ type: 'artifact', artifact: await this.ports.saveArtifact(file) });
        onSaved?.();
      }),
    );
  }

  /** As JSON or as plain text, by its name. */
  saveText(what: string, name: string, text: string): void {
    const contentType = name.endsWith('.json') ? 'application/json' : 'text/plain; charset=utf-8';
    this.save(what, { name, contentType, data: Buffer.from(text) });
  }

  /** Never rejects: evidence has no say in the verdict. */
  async attempt(what: string, work: () => Promise<void> | void): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.note(what, messageOf(error).split('\n')[0] ?? '');
    }
  }

  note(what: string, reason: string): void {
    if (this.noted.has(what)) return;
    this.noted.add(what);
    this.emit({ type: 'note', text: `${what} could not be stored: ${reason}` });
  }
}
