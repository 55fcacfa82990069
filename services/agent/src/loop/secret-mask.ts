import { redacted, Redactor } from '@matinee/guard';
import { secretsNamedIn } from '@matinee/live/protocol';

/** A shorter value turns up in pages by chance, and is hidden only if the task names its secret. */
const minUnnamed = 8;

/** Puts `{{secret.NAME}}` in place of the values of a namespace's secrets. */
export class SecretMask {
  /** The secrets that the task's author named, and so the only ones that the model may use. */
  readonly named = new Set<string>();
  private readonly secrets: { name: string; length: number; redactor: Redactor }[];

  constructor(secrets: Record<string, { value: string }>) {
    this.secrets = Object.entries(secrets)
      .map(([name, { value }]) => ({ name, length: value.length, redactor: new Redactor([value]) }))
      .toSorted((a, b) => b.length - a.length);
  }

  /** For what the task's author wrote. */
  hideAndAllow(text: string): string {
    const hidden = this.hide(text);
    for (const name of secretsNamedIn(hidden)) this.named.add(name);
    return hidden;
  }

  hide(text: string): string {
    let result = text;
    for (const { name, length, redactor } of this.secrets) {
      if (length < minUnnamed && !this.named.has(name)) continue;
      const swap = (part: string): string =>
        redactor.text(part).replaceAll(redacted, `{{secret.${name}}}`);
      result = result
        .split(/(\[redacted\]|\{\{secret\.\w+\}\})/)
        .map((part, index) => (index % 2 === 1 ? part : swap(part)))
        .join('');
    }
    return result;
  }
}
