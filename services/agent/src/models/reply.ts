import type { Tokens } from '@matinee/results';
import type { ChatCompletionChunk } from 'openai/resources';

/** A model gave no usable answer. It is never a verdict on the app. */
export class ModelFault extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  tokens: Tokens;
  latencyMs: number;
}

/** Puts a streamed reply together. The SDK's own helper refuses what many compatible servers send. */
export class ReplyParts {
  text = '';
  usage?: Tokens;
  private refusal = '';
  private ending?: string;
  private readonly parts = new Map<number, ToolCall>();

  get calls(): ToolCall[] {
    return [...this.parts.values()];
  }

  add({ choices, usage }: Partial<ChatCompletionChunk>): void {
    if (Number.isInteger(usage?.prompt_tokens) && Number.isInteger(usage?.completion_tokens))
      this.usage = { input: usage?.prompt_tokens ?? 0, output: usage?.completion_tokens ?? 0 };
    const { delta, finish_reason: ending } = choices?.[0] ?? {};
    this.ending = ending ?? this.ending;
    this.text += delta?.content ?? '';
    this.refusal += delta?.refusal ?? '';
    for (const { index = this.parts.size, id, function: part } of delta?.tool_calls ?? []) {
      const call = this.parts.get(index) ?? { id: '', name: '', arguments: '' };
      call.id ||= id ?? '';
      call.name ||= part?.name ?? '';
      call.arguments += part?.arguments ?? '';
      this.parts.set(index, call);
    }
  }

  /** What is wrong with it, worded to follow the model's name. */
  get flaw(): string | undefined {
    const { ending, refusal, text, calls } = this;
    if (refusal) return `refused: ${refusal.slice(0, 300)}`;
    if (ending === 'content_filter') return 'had its reply withheld by a content filter';
    if (ending === 'length') return 'had its reply cut off at the limit of tokens';
    if (ending === undefined) return 'sent a reply that was cut off before its end';
    if (calls.some(({ id, name }) => !id || !name)) return 'sent a tool call with no id or name';
    if (new Set(calls.map(({ id }) => id)).size < calls.length)
      return 'sent two tool calls with one id';
    return calls.length === 0 && !text.trim() ? 'sent an empty reply' : undefined;
  }
}
