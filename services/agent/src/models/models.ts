import { messageOf } from '@matinee/basics';
import { Redactor } from '@matinee/guard';
import type { Tokens } from '@matinee/results';
import { Injectable } from '@nestjs/common';
import OpenAI, { APIError } from 'openai';
import type { ChatCompletionCreateParamsStreaming } from 'openai/resources';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { Database } from '../database.ts';
import type { Profile } from '../generated/client.ts';
import { Profiles } from './profiles.ts';
import { ModelFault, type Reply, ReplyParts } from './reply.ts';
import { ModelTransport } from './transport.ts';

export type Message = ChatCompletionCreateParamsStreaming['messages'][number];

export interface Question extends Pick<
  ChatCompletionCreateParamsStreaming,
  'messages' | 'tools' | 'response_format'
> {
  signal: AbortSignal;
  tryId?: string;
  /** Takes the text so far, as it streams in. */
  onText?: (text: string) => void;
  /** Called also for a reply that is of no use. */
  onTokens?: (tokens: Tokens) => void;
}

/** The SDK waits as long as `Retry-After` asks, and otherwise twice as long each time. */
const maxRetries = 4;
const maxReplyTokens = 8192;
const charactersInToken = 4;
const charactersForImage = 4000;

/** For a server that reports no usage, so that budgets still hold. */
function estimate({ messages, tools }: Question, { text, calls }: ReplyParts): Tokens {
  const count = (value: unknown): number =>
    Math.ceil(
      JSON.stringify(value, (field, inner: unknown) =>
        field === 'image_url' ? ' '.repeat(charactersForImage) : inner,
      ).length / charactersInToken,
    );
  return { input: count([messages, tools]), output: count([text, calls]) };
}

function describe(error: unknown): string {
  if (error instanceof APIError && error.status === 429)
    return `is over its rate limit, also after ${maxRetries} more tries: ${error.message}`;
  if (error instanceof APIError && error.status !== undefined) return `answered ${error.message}`;
  if (error instanceof SyntaxError) return 'sent a reply that is not JSON';
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  return `gave no whole reply: ${messageOf(cause)}`;
}

/** The only place that calls a model. Anything but a whole, well-formed reply is a ModelFault. */
@Injectable()
export class Models {
  constructor(
    private readonly profiles: Profiles,
    private readonly transport: ModelTransport,
    private readonly database: Database,
  ) {}

  async ask(profile: Profile, question: Question): Promise<Reply> {
    const { signal, tryId, onTokens } = question;
    const key = this.profiles.keyOf(profile);
    const fault = (what: string, status?: number): ModelFault => {
      const told = new Redactor(key ? [key] : []).text(what).replaceAll(/\s+|\0/g, ' ');
      return new ModelFault(`The model "${profile.name}" ${told.slice(0, 400)}`, status);
    };
    const refusal = await this.transport.refusalOf(profile.baseUrl);
    if (refusal) throw fault(`can't be used: ${refusal}`);

    const began = performance.now();
    const parts = new ReplyParts();
    signal.throwIfAborted();
    try {
      // The SDK doesn't look at its signal while it backs off.
      await pTimeout(this.stream(profile, key, question, parts), {
        milliseconds: Infinity,
        signal,
      });
    } catch (error) {
      signal.throwIfAborted();
      throw fault(describe(error), error instanceof APIError ? Number(error.status) : undefined);
    }
    signal.throwIfAborted();
    const latencyMs = Math.round(performance.now() - began);
    const tokens = parts.usage ?? estimate(question, parts);
    await this.database.call.create({
      data: {
        profileId: profile.id,
        tryId,
        inputTokens: tokens.input,
        outputTokens: tokens.output,
      },
    });
    onTokens?.(tokens);
    const { flaw, text, calls } = parts;
    if (flaw) throw fault(flaw);
    return { text, calls, tokens, latencyMs };
  }

  /** Asks for JSON of one shape. Not every server enforces that, so it is also said and checked. */
  async askFor<Shape>(
    profile: Profile,
    shape: z.ZodType<Shape>,
    instructions: string,
    question: Question,
  ): Promise<Shape> {
    const { $schema: _dialect, ...schema } = z.toJSONSchema(shape);
    const content = `${instructions}\nAnswer with one JSON object of this schema, and nothing else:\n${JSON.stringify(schema)}`;
    const { text } = await this.ask(profile, {
      ...question,
      messages: [{ role: 'system', content }, ...question.messages],
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'answer', strict: true, schema },
      },
    });
    try {
      return shape.parse(JSON.parse(text.trim().replaceAll(/^```(json)?|```$/g, '')));
    } catch {
      throw new ModelFault(`The model "${profile.name}" didn't answer in the form it was asked to`);
    }
  }

  private async stream(
    { baseUrl, model }: Profile,
    key: string | undefined,
    { messages, tools, response_format, signal, onText }: Question,
    parts: ReplyParts,
  ): Promise<void> {
    // Each null keeps the SDK from taking a credential out of this process's environment.
    const client = new OpenAI({
      ...this.transport.clientOptions,
      baseURL: baseUrl,
      apiKey: key ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      maxRetries,
      logLevel: 'off',
    });
    const chunks = await client.chat.completions.create(
      {
        model,
        messages,
        tools,
        response_format,
        max_completion_tokens: maxReplyTokens,
        stream: true,
        stream_options: { include_usage: true },
      },
      { signal },
    );
    for await (const chunk of chunks) {
      const before = parts.text;
      parts.add(chunk);
      if (parts.text !== before) onText?.(parts.text);
    }
  }
}
