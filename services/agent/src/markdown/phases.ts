import { ownTest } from '@matinee/heal';
import { healsIn, isFinished, type Result, uncheckedLine, warningLines } from '@matinee/results';
import { invalid, Refusal } from '@matinee/service-kit';
import { maxRunMs } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import type { Phase } from '../conversations/schemas.ts';
import type { Transcript } from '../conversations/transcript.ts';
import type { Profile } from '../generated/client.ts';
import { Loop } from '../loop/loop.ts';
import { originsIn, Page, urlsIn } from '../loop/page.ts';
import { AgentSessions, browserSettingsOf } from '../loop/sessions.ts';
import { appSite, namesAnApp, type Site } from '../loop/site.ts';
import type { Veil } from '../loop/veil.ts';
import { withDeadline } from '../models/deadline.ts';
import { Models } from '../models/models.ts';
import { Profiles } from '../models/profiles.ts';
import { ModelFault } from '../models/reply.ts';
import { Peers } from '../peers.ts';
import { inWorker } from './in-worker.ts';
import { Ledger } from './ledger.ts';
import { type Outcome, record } from './recording.ts';
import { walk } from './repair.ts';
import { type Scene, type Take, whyUnfit } from './scene.ts';
import type { RunRequest } from './schemas.ts';
import { Takes } from './takes.ts';

/** A phase as it is stored. A setup hands its sign-in to the rest of its folder. */
export type StoredPhase = Phase & { signInId?: string };

interface Call {
  scene: Scene;
  /** Changed in place, so that what was learnt outlasts an error. */
  phase: StoredPhase;
  request: RunRequest;
  transcript: Transcript;
  signal: AbortSignal;
}

interface Prepared extends Call {
  site: Site;
  veil: Veil;
}

/** Where a scene plays, and its texts as the model gets them. */
type Setting = Pick<Prepared, 'site'> & Pick<Scene, 'body' | 'rules'>;

/** A folder or a plan can hold both kinds of test, and these settings are for the other kind. */
const noBrowser = {
  engine: undefined,
  viewport: undefined,
  emulation: undefined,
  http: undefined,
  storageStateId: undefined,
};

function inApp({ scene: { settings, body, rules }, request }: Call, veil: Veil): Setting {
  const choice = namesAnApp(request) ? request : { existingAppId: settings.app };
  const origins = [...(settings.origins ?? []), ...(request.origins ?? [])];
  return { site: appSite(choice, origins), body: veil.admit(body), rules: veil.admit(rules) };
}

const hasLostTarget = ({ resultData }: Result): boolean =>
  resultData.extras.steps.some(
    ({ status, allowFail, healRefusal }) => status === 'failed' && !allowFail && healRefusal,
  );

const notesOn = (result: Result): string[] => [
  ...healsIn(result).map(
    ({ heal: { before, after } }) => `Healed: ${before.description} → ${after.description}`,
  ),
  ...uncheckedLine(result),
  ...warningLines(result),
];

/** Carries out one Markdown file: from its kept steps if it has any, and otherwise with a model. */
@Injectable()
export class Phases {
  constructor(
    private readonly takes: Takes,
    private readonly sessions: AgentSessions,
    private readonly profiles: Profiles,
    private readonly models: Models,
    private readonly peers: Peers,
  ) {}

  /** Gives the reason for a failure. Whatever breaks the phase is thrown. */
  async run(given: Call): Promise<string | undefined> {
    const unfit = whyUnfit(given.scene);
    if (unfit) throw invalid(unfit);
    const call = await this.prepare(given);
    const { scene, phase, request, transcript } = call;
    const take = request.rerecord ? undefined : await this.takes.find(scene);
    const ledger = new Ledger(scene.items, take?.deeds);
    if (!take || !ledger.hasAssertionForEachCheck) return this.record(call);

    Object.assign(phase, { mode: 'replayed', items: ledger.views });
    await this.takes.touch(scene);
    await transcript.note(`Replaying ${take.deeds.length} kept steps, with no model`);
    // A repair examines the model's choice by hovering, which a device can't do.
    const mayRepair =
      request.heal !== false && !call.site.platform && (await this.profiles.features()).agent.on;
    // Only a live session can hand over its sign-in.
    if (scene.kind === 'setup' && !call.site.platform) return this.walk(call, take, mayRepair);

    const result = await this.replay(call, take);
    phase.notes = notesOn(result);
    for (const note of phase.notes) await transcript.note(note);
    if (result.status === 'passed') return undefined;
    const { error = `Its run was ${result.status}` } = result;
    if (result.status !== 'failed') throw new ModelFault(error);
    if (!mayRepair || !hasLostTarget(result)) return error;
    await transcript.note(`A target is lost, so the steps are tried in a live browser. ${error}`);
    const again = await this.walk(call, take, true);
    // If nothing needed repair this time, the app is unsteady, and the failure stands.
    return again ?? (phase.mode === 'repaired' ? undefined : error);
  }

  private async prepare(call: Call): Promise<Prepared> {
    const { scene, request } = call;
    const veil = await this.sessions.veil();
    const { site, body, rules } = scene.settings.app
      ? inApp(call, veil)
      : await this.onSite(call, veil);
    const environment = await this.sessions.environmentOf(request);
    const vars = { ...scene.settings.vars, ...environment.vars, ...request.envVars };
    const viewport = request.viewport ?? scene.settings.viewport;
    return {
      ...call,
      scene: {
        ...scene,
        settings: { ...scene.settings, vars },
        body,
        rules,
        items: await inWorker('itemsIn', body),
      },
      request: { ...request, viewport, envVars: vars, ...(site.platform && noBrowser) },
      site,
      veil,
    };
  }

  private async onSite({ scene, request }: Call, veil: Veil): Promise<Setting> {
    const { settings } = scene;
    const own = settings.baseUrl ?? urlsIn(`${scene.body}\n${scene.rules}`)[0]?.origin;
    const baseUrl = (await this.sessions.deploymentOf(request)) ?? own;
    if (baseUrl === undefined || !URL.canParse(baseUrl))
      throw invalid(
        'It names no site. Give the run a baseUrl, or put that, or an Android app, in its front matter',
      );
    // Its own site's addresses become paths, or a run on another deployment would test the wrong one.
    const ownOrigin = URL.parse(own ?? '')?.origin;
    const [body = '', rules = ''] = [scene.body, scene.rules].map((text) =>
      veil.admit(
        text.replaceAll(/\bhttps?:\/\/[\w.[\]:-]*[\w\]]\/?/gi, (start) =>
          URL.parse(start)?.origin === ownOrigin ? '/' : start,
        ),
      ),
    );
    const origins = [
      new URL(baseUrl).origin,
      ...originsIn(`${body}\n${rules}`),
      ...(settings.origins ?? []),
      ...(request.origins ?? []),
    ];
    return { site: { baseUrl, origins: [...new Set(origins)] }, body, rules };
  }

  private async record(call: Prepared): Promise<string | undefined> {
    const { scene, phase, request } = call;
    const profile = await this.profiles.choose(request.profile);
    const ledger = new Ledger(scene.items);
    phase.mode = 'recorded';
    try {
      return await this.inSession(call, profile.maxSeconds, (page, signal) =>
        record(scene, ledger, page, this.loopFor(call, profile, signal)),
      );
    } finally {
      phase.items = ledger.views;
    }
  }

  private async walk(call: Prepared, take: Take, mayRepair: boolean): Promise<string | undefined> {
    const { scene, phase, request, transcript } = call;
    const profile = mayRepair ? await this.profiles.choose(request.profile) : undefined;
    return this.inSession(call, profile?.maxSeconds ?? maxRunMs / 1000, async (page, signal) => {
      const outcome = await walk({
        scene,
        take,
        page,
        loop: profile && this.loopFor(call, profile, signal),
        onRepair(note) {
          phase.mode = 'repaired';
          return transcript.note(call.veil.hide(note));
        },
      });
      if (outcome.take) phase.items = new Ledger(scene.items, outcome.take.deeds).views;
      return outcome;
    });
  }

  private loopFor({ transcript, veil }: Prepared, profile: Profile, signal: AbortSignal): Loop {
    return new Loop({ models: this.models, profile, transcript, veil, signal });
  }

  /** Keeps the steps of a pass. */
  private async inSession(
    { scene, phase, request, site, veil, transcript, signal }: Prepared,
    seconds: number,
    work: (page: Page, signal: AbortSignal) => Promise<Outcome>,
  ): Promise<string | undefined> {
    const sessionId = await this.sessions.open(request, site);
    try {
      const ended = await this.sessions.whyEnded(sessionId, signal);
      if (ended) throw new ModelFault(ended);
      await transcript.change({ sessionId });
      const page = (until: AbortSignal): Page => new Page(sessionId, site, this.peers, veil, until);
      const { take, error } = await withDeadline(seconds, signal, (limit) =>
        work(page(limit), limit),
      );
      const picture = await this.peers
        .download('sessions', `GET /live-sessions/${sessionId}/screenshot`)
        .catch(() => undefined);
      if (picture)
        await transcript.put({ kind: 'picture', text: 'The screen at the end' }, picture);
      if (!take) return veil.hide(error);
      if (scene.kind === 'setup' && !site.platform) {
        const name = `Held by the Markdown run ${transcript.id}`;
        phase.signInId = (await page(signal).post<{ id: string }>('save-state', { name })).id;
      }
      await this.takes.keep(scene, take);
      return undefined;
    } finally {
      await transcript.change({ sessionId: null }).finally(() => this.sessions.discard(sessionId));
    }
  }

  /** An ordinary run, so it has a report, a video and a place in triage. */
  private async replay(call: Prepared, { deeds, fingerprints }: Take): Promise<Result> {
    const { scene, phase, request, site, signal } = call;
    const { path, settings } = scene;
    const { origins: _origins, ...place } = site;
    const test = {
      name: path,
      platform: site.platform,
      app: settings.app,
      timeoutMs: settings.timeoutMs,
      steps: deeds.map(({ step }) => step),
    };
    const { taskId } = await this.peers.call<{ taskId: string }>('runs', 'POST /ui-tests/run', {
      ...browserSettingsOf(request),
      ...place,
      heal: request.heal,
      recordVideo: request.recordVideo,
      failOnWarnings: request.failOnWarnings,
      scripts: [{ test, file: path, fingerprints: { [ownTest]: fingerprints } }],
    });
    phase.taskId = taskId;
    const task = `/runner-tasks/${taskId}` as const;
    try {
      for (;;) {
        const result = await this.peers.call<Result>('runs', `GET ${task}?wait=25`, undefined, {
          signal,
        });
        if (isFinished(result.status)) return result;
      }
    } catch (error) {
      if (!(error instanceof Refusal))
        await this.peers.call('runs', `POST ${task}/cancel`).catch(() => undefined);
      throw error;
    }
  }
}
