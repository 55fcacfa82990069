import { liveCommands, type LiveReply, type LiveRequest } from '@matinee/live/protocol';
import { invalid, Refusal, Route } from '@matinee/service-kit';
import { Body, Controller, Param } from '@nestjs/common';
import { Recordings } from '../recording/recordings.ts';
import { Commands } from './commands.ts';

const { snapshot, search, act, wait, tabs, evaluate, locators, captureNetwork, mock, cdp } =
  liveCommands;

const actHint = `Each is recorded with a lasting target. A step is such as \
{"type":"fill","target":{"ref":"e5"},"value":"Ada"}. A target can also be words: {"role":"button","name":"Save"}, \
{"text":"Saved"}. Types: goto(url) back click hover fill(value) type(value) press(key) select(value) check uncheck \
drag(to) scroll upload(files:[{name,text}]) assertVisible assertHidden assertText(value) assertValue(value) \
assertChecked assertCount(count) assertURL(value), and more in ui_schema_get. Text matches whole words. \
Answer a confirm with "dialog":{"accept":true}, and add "optional":true if it may not open. The app's 5xx fails a step \
unless it has "allowErrors":["**/path"]. Write a secret as {{secret.NAME}}.`;

/** For a program that drives a page by refs, and pays for every word that it reads. */
@Controller()
export class PilotController {
  constructor(
    private readonly commands: Commands,
    private readonly recordings: Recordings,
  ) {}

  @Route('POST', '/live-sessions/:id/snapshot', {
    name: 'snapshotSession',
    summary: "Lists the page's controls and text, each with a ref",
    permission: 'write',
    reply: snapshot.reply,
    tool: { name: 'ui_session_snapshot', isCore: true, texts: ['snapshot'] },
  })
  snapshot(
    @Param('id') id: string,
    @Body({ schema: snapshot.request }) request: LiveRequest<'snapshot'>,
  ): Promise<LiveReply<'snapshot'>> {
    return this.commands.send(id, 'snapshot', request);
  }

  @Route('POST', '/live-sessions/:id/search', {
    name: 'searchSession',
    summary: 'Finds the refs of a few elements',
    permission: 'write',
    reply: search.reply,
    tool: { name: 'ui_session_search', isCore: true, texts: ['matches'] },
  })
  search(
    @Param('id') id: string,
    @Body({ schema: search.request }) request: LiveRequest<'search'>,
  ): Promise<LiveReply<'search'>> {
    return this.commands.send(id, 'search', request);
  }

  @Route('POST', '/live-sessions/:id/act', {
    name: 'actByRef',
    summary: 'Does steps, and answers with what changed',
    permission: 'write',
    reply: act.reply,
    tool: { name: 'ui_session_act', isCore: true, hint: actHint, texts: ['changes', 'snapshot'] },
  })
  act(
    @Param('id') id: string,
    @Body({ schema: act.request }) request: LiveRequest<'act'>,
  ): Promise<LiveReply<'act'>> {
    if (!request.step && !request.steps?.length) throw invalid('Give a "step", or "steps"');
    return this.commands.send(id, 'act', request).catch((error: unknown) => {
      const isOnPage = error instanceof Refusal && error.code === 'command_failed';
      throw isOnPage ? new Refusal(422, 'step_failed', error.message) : error;
    });
  }

  @Route('POST', '/live-sessions/:id/wait', {
    name: 'waitInSession',
    summary: 'Waits for an element or an address, and says whether it came',
    permission: 'write',
    reply: wait.reply,
    tool: { name: 'ui_session_wait', isCore: true },
  })
  wait(
    @Param('id') id: string,
    @Body({ schema: wait.request }) request: LiveRequest<'wait'>,
  ): Promise<LiveReply<'wait'>> {
    if ((request.target === undefined) === (request.url === undefined))
      throw invalid('Give either "target" or "url"');
    return this.commands.send(id, 'wait', request);
  }

  @Route('POST', '/live-sessions/:id/tabs', {
    name: 'changeSessionTabs',
    summary: 'Lists, opens, selects or closes tabs',
    permission: 'write',
    reply: tabs.reply,
    tool: { name: 'ui_session_tabs', isCore: true },
  })
  tabs(
    @Param('id') id: string,
    @Body({ schema: tabs.request }) request: LiveRequest<'tabs'>,
  ): Promise<LiveReply<'tabs'>> {
    return this.commands.send(id, 'tabs', request);
  }

  @Route('POST', '/live-sessions/:id/evaluate', {
    name: 'evaluateInSession',
    summary: 'Reads the page with a script, which is not recorded',
    permission: 'write',
    reply: evaluate.reply,
    tool: { name: 'ui_session_evaluate', hint: 'To click or type, use ui_session_act.' },
  })
  evaluate(
    @Param('id') id: string,
    @Body({ schema: evaluate.request }) request: LiveRequest<'evaluate'>,
  ): Promise<LiveReply<'evaluate'>> {
    return this.commands.send(id, 'evaluate', request);
  }

  @Route('POST', '/live-sessions/:id/locators', {
    name: 'listLocators',
    summary: 'Gives CSS and XPath that other tools can use',
    permission: 'write',
    reply: locators.reply,
    tool: { name: 'ui_session_locators' },
  })
  locators(
    @Param('id') id: string,
    @Body({ schema: locators.request }) request: LiveRequest<'locators'>,
  ): Promise<LiveReply<'locators'>> {
    return this.commands.send(id, 'locators', request);
  }

  @Route('POST', '/live-sessions/:id/capture-network', {
    name: 'captureSessionNetwork',
    summary: 'Does steps or a script, and gives the requests that follow, with their bodies',
    permission: 'write',
    reply: captureNetwork.reply,
    tool: { name: 'ui_session_capture_network' },
  })
  captureNetwork(
    @Param('id') id: string,
    @Body({ schema: captureNetwork.request }) request: LiveRequest<'captureNetwork'>,
  ): Promise<LiveReply<'captureNetwork'>> {
    if (request.script !== undefined && (request.step ?? request.steps))
      throw invalid('Give steps or a "script", not both');
    return this.commands.send(id, 'captureNetwork', request);
  }

  @Route('PUT', '/live-sessions/:id/network-rules', {
    name: 'setSessionRules',
    summary: "Replaces the session's network rules",
    permission: 'write',
    reply: mock.reply,
    tool: {
      name: 'ui_session_mock',
      hint: 'The saved test has the last rules that were set, from its first step on.',
    },
  })
  async mock(
    @Param('id') id: string,
    @Body({ schema: mock.request }) request: LiveRequest<'mock'>,
  ): Promise<LiveReply<'mock'>> {
    const reply = await this.commands.send(id, 'mock', request);
    await this.recordings.change(id, ({ settings }) => {
      settings.networkRules = reply.rules > 0 ? request.networkRules : undefined;
    });
    return reply;
  }

  @Route('POST', '/live-sessions/:id/cdp', {
    name: 'sendDevToolsCommand',
    summary: "Sends a Chrome DevTools Protocol command to the session's page",
    permission: 'write',
    reply: cdp.reply,
    tool: { name: 'ui_session_cdp' },
  })
  cdp(
    @Param('id') id: string,
    @Body({ schema: cdp.request }) request: LiveRequest<'cdp'>,
  ): Promise<LiveReply<'cdp'>> {
    return this.commands.send(id, 'cdp', request);
  }
}
