import { Redactor } from '@matinee/guard';
import type { RunEvent } from '@matinee/results';
import type { Subscribe } from '../driver/facets.ts';
import type { ReplayPorts } from '../job.ts';
import { KeystrokeRedactor } from '../secrets/keystroke-redactor.ts';
import { ArtifactStore } from './artifact-store.ts';
import { Recorder, type RecordedPage } from './recorder.ts';
import { ScreenRecorder, type RecordedScreen } from './screen-recorder.ts';

/** A browser that someone else drives. */
export interface ObservedBrowser extends RecordedPage, RecordedScreen {
  /** Gives a password field's text each time that it changes. */
  onPassword?: Subscribe<string>;
}

interface Options extends Pick<ReplayPorts, 'saveArtifact' | 'onFrame' | 'abandon'> {
  emit: (event: RunEvent) => void;
  /** In milliseconds since the epoch. */
  startedAt: number;
  keepsVideo: boolean;
}

/** The video and records of a run that has no steps of ours. No method rejects. */
export class ObservedEvidence {
  private readonly store: ArtifactStore;
  private recorder?: Recorder;
  private screenRecorder?: ScreenRecorder;

  constructor(private readonly options: Options) {
    this.store = new ArtifactStore(options, options.emit);
  }

  async start(browser: ObservedBrowser): Promise<void> {
    const { store, options } = this;
    const redactor = new Redactor();
    const keystrokes = new KeystrokeRedactor((value) => redactor.addStartsOf(value));
    browser.onPassword?.((password) => redactor.addPassword(password));
    this.recorder = new Recorder(browser, redactor, keystrokes, options.startedAt);
    this.screenRecorder = new ScreenRecorder(browser, { ...options, store, hasSecrets: false });
    await this.screenRecorder.start();
  }

  /** Call it while the browser is still open. */
  async stop(): Promise<void> {
    await this.screenRecorder?.stop();
    await this.recorder?.catchUp();
  }

  async finish(): Promise<void> {
    const summary = this.recorder?.saveTo(this.store);
    if (summary) this.options.emit({ type: 'summary', summary: { console: summary } });
    await this.screenRecorder?.finishVideo(this.options.keepsVideo);
    await this.store.saved;
  }
}
