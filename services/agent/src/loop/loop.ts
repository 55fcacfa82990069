import type { Tokens } from '@matinee/results';
import { Refusal } from '@matinee/service-kit';
import { InvalidInput, validate } from '@matinee/steps';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import type { Transcript } from '../conversations/transcript.ts';
import type { Profile } from '../generated/client.ts';
import { demandBudget } from '../models/budgets.ts';
import type { Message, Models } from '../models/models.ts';
import { ModelFault, type Reply, type ToolCall } from '../models/reply.ts';
import type { SecretMask } from './secret-mask.ts';

/** What a tool won't do, or the page didn't. The model is told, and may go on. */
export class Declined extends Error {}

export interface ToolResult<Outcome = never> {
  text: string;
  title?: string;
  failed?: boolean;
  /** Ends the loop. */
  outcome?: Outcome;
}

export interface Tool<Outcome = never> {
  name: string;
  description: string;
  schema: z.ZodType;
  run: (input: unknown) => Promise<ToolResult<Outcome>>;
}

export function tool<Input, Outcome = never>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input) => Promise<ToolResult<Outcome>> | ToolResult<Outcome>,
): Tool<Outcome> {
  return { name, description, schema, run: async (input) => run(validate(schema, input)) };
}

export interface LoopContext {
  models: Models;
  profile: Profile;
  transcript: Transcript;
  mask: SecretMask;
  signal: AbortSignal;
}

const maxBadReplies = 3;
const maxCallsInReply = 20;
const maxResult = 30_000;
const streamEveryMs = 200;
/** Old views of a page are most of a conversation, and of no more use. */
const keptResults = 4;
const shortResult = 400;

function shortened(messages: Message[]): Message[] {
  const latestReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const old = new Set<Message>(
    messages
      .slice(0, latestReply)
      .filter(({ role, content }) => role === 'tool' && (content?.length ?? 0) > shortResult)
      .slice(0, -keptResults),
  );
  return messages.map((message) =>
    old.has(message) && typeof message.content === 'string'
      ? { ...message, content: `${message.content.slice(0, shortResult)}… (cut, as it is old)` }
      : message,
  );
}

function parsed({ arguments: json }: ToolCall): unknown {
  try {
    return JSON.parse(json.trim() || '{}');
  } catch {
    return undefined;
  }
}

/** Servers refuse a history that holds arguments which aren't JSON. */
function asMessage({ text, calls }: Reply): Message {
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: call.name, arguments: JSON.stringify(parsed(call) ?? {}) },
  }));
  return { role: 'assistant', content: text || null, ...(calls.length > 0 && { tool_calls }) };
}

/** A model at work on one task, within its profile's budgets. */
export class Loop {
  private requests = 0;
  private tokens = 0;
  private badReplies = 0;

  constructor(
    private readonly context: LoopContext,
    private readonly messages: Message[] = [],
  ) {}

  async tell(role: 'system' | 'user', text: string, kind: 'prompt' | 'user'): Promise<void> {
    const message = { role, content: this.context.mask.hide(text) };
    this.messages.push(message);
    await this.context.transcript.put({ kind, text: message.content, message });
  }

  /** Goes on until a tool gives an outcome. Words alone end it only if there is `onWords`. */
  async run<Outcome>(tools: Tool<Outcome>[], onWords?: () => Outcome): Promise<Outcome> {
    for (;;) {
      const { calls } = await this.ask(tools);
      if (calls.length === 0 && onWords) return onWords();
      if (calls.length === 0) {
        this.countBadReply('it called no tool');
        await this.tell('user', 'Words decide nothing here. Call one of your tools.', 'prompt');
      }
      let outcome: Outcome | undefined;
      let hasStopped = false;
      for (const [index, call] of calls.entries()) {
        const began = performance.now();
        const result: ToolResult<Outcome> =
          hasStopped || index >= maxCallsInReply
            ? { text: 'Not done, because of an earlier call of this reply.', failed: true }
            : await this.use(tools, call);
        await this.answer(call, result, Math.round(performance.now() - began));
        outcome ??= result.outcome;
        hasStopped ||= result.failed === true || outcome !== undefined;
      }
      if (outcome !== undefined) return outcome;
    }
  }

  private async ask<Outcome>(tools: Tool<Outcome>[]): Promise<Reply> {
    const { models, profile, transcript, signal } = this.context;
    demandBudget(profile, this.requests++, this.tokens);

    const entry = { id: newId(), kind: 'reply' as const, text: '' };
    let tokens: Tokens | undefined;
    let timer: NodeJS.Timeout | undefined;
    const show = (): void => {
      timer = undefined;
      void transcript.put(entry).catch(() => undefined);
    };
    try {
      const reply = await models
        .ask(profile, {
          messages: shortened(this.messages),
          tools: tools.map(({ name, description, schema }) => {
            const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema);
            return { type: 'function', function: { name, description, parameters } };
          }),
          signal,
          onText(text) {
            entry.text = text;
            timer ??= setTimeout(show, streamEveryMs);
          },
          onTokens: (spent) => (tokens = spent),
        })
        .finally(() => clearTimeout(timer));
      this.tokens += reply.tokens.input + reply.tokens.output;
      const message = asMessage(reply);
      this.messages.push(message);
      await transcript.put({
        ...entry,
        tokens,
        latencyMs: reply.latencyMs,
        message: { ...message },
      });
      return reply;
    } catch (error) {
      if (entry.text || tokens) await transcript.put({ ...entry, tokens, failed: true });
      throw error;
    }
  }

  private async use<Outcome>(tools: Tool<Outcome>[], call: ToolCall): Promise<ToolResult<Outcome>> {
    const chosen = tools.find(({ name }) => name === call.name);
    const input = parsed(call);
    let flaw = chosen ? 'its arguments are not JSON' : 'there is no such tool';
    try {
      this.context.signal.throwIfAborted();
      if (chosen && input !== undefined) {
        const result = await chosen.run(input);
        this.badReplies = 0;
        return result;
      }
    } catch (error) {
      const isAnswer =
        error instanceof Refusal && /^(invalid_input|step_failed|command_failed)$/.test(error.code);
      if (error instanceof Declined || isAnswer) return { text: error.message, failed: true };
      if (!(error instanceof InvalidInput)) throw error;
      flaw = error.message;
    }
    this.countBadReply(`${call.name}: ${flaw}`);
    return { text: `This call is malformed: ${flaw}`, failed: true };
  }

  private async answer<Outcome>(
    { id, name }: ToolCall,
    { text: whole, title, failed }: ToolResult<Outcome>,
    latencyMs: number,
  ): Promise<void> {
    const { mask, transcript } = this.context;
    const hidden = mask.hide(whole);
    const text = hidden.length > maxResult ? `${hidden.slice(0, maxResult)}… (cut)` : hidden;
    const message = { role: 'tool' as const, tool_call_id: id, content: text };
    this.messages.push(message);
    const shown = title && mask.hide(title);
    await transcript.put({
      kind: 'tool',
      tool: name,
      title: shown,
      text,
      failed,
      latencyMs,
      message,
    });
  }

  private countBadReply(flaw: string): void {
    if (++this.badReplies < maxBadReplies) return;
    throw new ModelFault(
      `The model "${this.context.profile.name}" sent ${maxBadReplies} malformed replies in a row. The last: ${flaw.slice(0, 300)}`,
    );
  }
}
