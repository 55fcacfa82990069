import { collapse } from '@matinee/basics';
import type { Surroundings } from '@matinee/checks/page';
import { nameOf } from '../authoring/subjects.ts';
import { isFoldedAway, shownChildren, visibleText } from '../text.ts';
import { lineOf } from '../tree.ts';

/** One thing that a reader meets on the way down the page. */
interface Piece {
  kind: 'text' | 'heading' | 'button' | 'field';
  text: string;
  /** Its element, then that element's ancestors. */
  line: Element[];
  /** Of a heading, where 1 is the highest. */
  rank?: number;
}

export const buttonSelector =
  'button, [role=button], input:is([type=submit], [type=button], [type=image], [type=reset])';
const dialogSelector = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const headingSelector = 'h1, h2, h3, h4, h5, h6, [role=heading], legend';
/** What is said inside one of these is about it, and not about what comes next. */
const sectionSelector = `section, article, aside, footer, fieldset, li, tr, dl, ${dialogSelector}`;
const amount = /\p{Sc} ?\d|\d ?\p{Sc}|\b(USD|EUR|GBP|CHF|CAD|AUD|JPY)\b/u;
const maxPieces = 40;
const maxLength = 3000;

function rankOf(heading: Element): number {
  return Number(heading.getAttribute('aria-level') ?? /\d/.exec(heading.localName)?.[0] ?? 7);
}

/** A box's label tells what ticking it would do, which is judged with its form. */
const isChoiceLabel = (element: Element): boolean =>
  element instanceof HTMLLabelElement &&
  element.control?.matches('[type=checkbox], [type=radio]') === true;

function readPieces(root: Element): Piece[] {
  const pieces: Piece[] = [];
  let text = '';
  function endText(line: Element[]): void {
    if (text.trim() !== '') pieces.push({ kind: 'text', text: collapse(text), line });
    text = '';
  }
  function visit(element: Element, around: Element[]): void {
    const style = getComputedStyle(element);
    if (isFoldedAway(element, style) || element.matches('nav, [role=navigation]')) return;
    const line = [element, ...around];
    const add = (kind: Piece['kind'], rank?: number): void => {
      endText(around);
      pieces.push({ kind, text: kind === 'field' ? '' : visibleText(element).shown, line, rank });
    };
    if (element.matches(buttonSelector)) return add('button');
    if (element.matches('input, select, textarea') || isChoiceLabel(element)) return add('field');
    if (element.matches(headingSelector)) return add('heading', rankOf(element));
    // A link is another way to go, and no part of what is asked.
    if (element.matches('a[href]')) return add('button');
    const isBlock =
      !/^(inline|contents|table-cell)/.test(style.display) || element.matches('label');
    if (isBlock) endText(around);
    else text += ' ';
    for (const child of shownChildren(element)) {
      if (child instanceof Element) visit(child, line);
      else if (child instanceof Text) text += child.data;
    }
    if (isBlock) endText(line);
  }
  visit(root, []);
  return pieces;
}

const isLink = ({ line }: Piece): boolean => line[0]?.matches('a:not([role=button])') ?? false;

const joined = (pieces: Piece[], ...more: string[]): string =>
  [...more, ...pieces.map(({ text }) => text)].filter(Boolean).join('\n').slice(0, maxLength);

function descriptionOf(control: Element): string[] {
  const root = control.getRootNode() as Document | ShadowRoot;
  const ids = control.getAttribute('aria-describedby')?.split(/\s+/) ?? [];
  return ids.map((id) => collapse(root.getElementById(id)?.textContent ?? ''));
}

/** Reads the document once, to tell for each control what the page says about it. */
export class PageOutline {
  private readonly pieces = readPieces(document.body ?? document.documentElement);
  /** Each element with a button in it. An icon such as "×" makes nothing its own. */
  private readonly withButtons = new Set(
    this.pieces
      .filter((piece) => piece.kind === 'button' && !isLink(piece) && /\p{L}{2}/u.test(piece.text))
      .flatMap(({ line }) => line),
  );

  private readonly headings = this.pieces.filter(({ kind }) => kind === 'heading');
  private readonly amounts = this.pieces.flatMap((piece, at) =>
    piece.kind === 'text' && amount.test(piece.text) ? { piece, label: this.pieces[at - 1] } : [],
  );

  around(control: Element): Surroundings {
    const line = lineOf(control);
    const own = new Set(line);
    const at = this.pieces.findIndex(
      (piece) => own.has(piece.line[0] as Element) && piece.kind !== 'text',
    );
    const dialog = line.find((each) => each.matches(dialogSelector));
    if (dialog) {
      const inside = this.pieces.filter((piece) => piece.line.includes(dialog));
      return {
        headings: [nameOf(dialog), ...inside.filter(({ rank }) => rank).map(({ text }) => text)],
        passage: joined(
          inside.filter(({ kind }) => kind === 'text'),
          ...descriptionOf(control),
        ),
        nearby: '',
      };
    }

    /** The ancestors of a piece that the control doesn't share, from the inside out. */
    const branchOf = (piece: Piece): Element[] => piece.line.filter((each) => !own.has(each));
    const isAnothers = (piece: Piece): boolean =>
      branchOf(piece).some((each) => this.withButtons.has(each));
    const isApart = (piece: Piece): boolean =>
      branchOf(piece).some((each) => each.matches(sectionSelector));
    const form = line.find((each) => each.matches('form'));
    const inForm = (piece: Piece): boolean => form !== undefined && piece.line.includes(form);
    const isText = (piece: Piece): boolean => piece.kind === 'text' && !isAnothers(piece);

    const before =
      at < 0 ? [] : this.textBefore(at, (piece) => !isAnothers(piece) && !isApart(piece));
    const after = at < 0 ? [] : this.textAfter(at, line).filter((piece) => !isApart(piece));
    const ofForm = this.pieces.filter(
      (piece) => inForm(piece) && piece.kind !== 'button' && !isAnothers(piece),
    );
    const close = [...before, ...after].filter(isText);
    const amounts = this.amounts
      .filter(({ piece }) => !isAnothers(piece))
      .map(({ piece, label }) => `${label?.kind === 'text' ? label.text : ''} ${piece.text}`)
      .filter((text) => /total|due|summe|betrag|montant|importe|totaa?l|合計|итого/i.test(text));
    return {
      headings: this.headingsOver(at, (piece) => !isAnothers(piece) && !isApart(piece)),
      passage: joined(
        [...new Set([...close.filter((piece) => !isApart(piece)), ...ofForm])],
        ...descriptionOf(control),
      ),
      nearby: joined(close.filter(isApart), ...amounts.slice(-5)),
    };
  }

  /** Back to its heading, or to the last button that has other things between it and this one. */
  private textBefore(at: number, isOver: (heading: Piece) => boolean): Piece[] {
    const found: Piece[] = [];
    for (const piece of this.pieces.slice(Math.max(0, at - maxPieces), at).toReversed()) {
      if (piece.kind === 'heading' && isOver(piece)) break;
      if (piece.kind !== 'button') found.push(piece);
      else if (found.length > 0 && !isLink(piece)) break;
    }
    return found;
  }

  /** What follows it closely, unless that leads up to something else. */
  private textAfter(at: number, line: Element[]): Piece[] {
    const near = line.slice(1, 3).filter((each) => !each.matches('html'));
    const found: Piece[] = [];
    for (const piece of this.pieces.slice(at + 1, at + maxPieces)) {
      if (piece.kind === 'heading' || !near.some((each) => piece.line.includes(each))) break;
      if (piece.kind === 'text') found.push(piece);
      else if (found.length > 0 && !isLink(piece)) {
        const holder = line[1] as Element;
        return piece.line.includes(holder)
          ? []
          : found.filter((each) => each.line.includes(holder));
      }
    }
    return found;
  }

  /** Its own heading, and each higher one above that. A page's only `<h1>` is over everything. */
  private headingsOver(at: number, isOver: (heading: Piece) => boolean): string[] {
    const titles = this.headings.filter(({ rank }) => rank === 1);
    const found: string[] = [];
    let lowest = Infinity;
    for (const piece of this.pieces.slice(0, Math.max(at, 0)).toReversed()) {
      const { rank = Infinity } = piece;
      if (rank >= lowest || !(isOver(piece) || (rank === 1 && titles.length === 1))) continue;
      found.push(piece.text);
      lowest = rank;
    }
    return found;
  }
}
