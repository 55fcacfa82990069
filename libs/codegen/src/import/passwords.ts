import { invalidInput, namesPasswordField } from '@matinee/steps';
import { plainText } from './text.ts';

const maxPasswords = 500;

/** The passwords that one file types. Each different one gets a secret of its own. */
export class Passwords {
  private readonly references = new Map<string, string>();

  /** The secret that stands for text, if `clues` show that its field takes a password. */
  referenceFor(template: string, clues: string): string | undefined {
    const text = plainText(template);
    if (!text || !namesPasswordField(clues)) return undefined;
    const place = this.references.size + 1;
    const reference =
      this.references.get(text) ?? `{{secret.PASSWORD${place > 1 ? `_${place}` : ''}}}`;
    this.references.set(text, reference);
    if (this.references.size > maxPasswords)
      throw invalidInput(`a file can type at most ${maxPasswords} passwords`);
    return reference;
  }

  /** Source text that is fit to quote. */
  hide(source: string): string {
    let hidden = source;
    for (const text of this.references.keys())
      for (const form of [text, JSON.stringify(text).slice(1, -1)])
        hidden = hidden.replaceAll(form, '•••');
    return hidden;
  }
}
