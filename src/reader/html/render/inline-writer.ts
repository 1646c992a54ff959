import { backticksFor, escapeText, type Hazards, hazardsOf, needsEscapes } from './escape.js';

export type Mark = '**' | '*' | '~~';

interface Piece {
  kind: 'text' | 'code' | 'literal' | 'open' | 'close';
  text: string;
  inLink: boolean;
}

/** A link or an emphasis. Its opening piece is written only once it has content. */
export interface Span {
  readonly opener: string;
  readonly closer: string;
  opened: Piece | undefined;
  openedAt: number;
  closedAt: number;
}

const PUNCTUATION = /[\p{P}\p{S}]/u;
const UNTIDY_SPACE = /[^\S ]| {2}/;

/** Collects one paragraph's text and marks. It folds white space, and writes only marks that Markdown will honour. */
export class InlineWriter {
  private readonly pieces: Piece[] = [];
  private readonly waiting: Span[] = [];
  private readonly emphases: Span[] = [];
  private gap: '' | ' ' | '\n' = '';
  private gapInCode = false;
  private inLink = false;

  /** The last character written, or a space where one is due. */
  get lastCharacter(): string {
    if (this.gap !== '') return ' ';
    return this.pieces.findLast(({ kind }) => kind !== 'open' && kind !== 'close')?.text.at(-1) ?? ' ';
  }

  text(source: string, kind: 'text' | 'code' = 'text'): void {
    const folded = UNTIDY_SPACE.test(source) ? source.replace(/\s+/g, ' ') : source;
    const text = folded.trim();
    if (folded.startsWith(' ')) this.space(kind);
    if (text === '') return;
    this.startContent(kind);
    this.append(kind, text);
    if (folded.endsWith(' ')) this.space(kind);
  }

  /** Markdown that is ready as it is. */
  literal(markdown: string): void {
    this.startContent('literal');
    this.append('literal', markdown);
  }

  space(kind: Piece['kind'] = 'text'): void {
    this.gapInCode = kind === 'code' && (this.gap === '' || this.gapInCode);
    this.gap ||= ' ';
  }

  lineBreak(): void {
    this.gap = '\n';
    this.gapInCode = false;
  }

  openEmphasis(mark: Mark): Span {
    return this.open(mark, mark);
  }

  openLink(destination: string): Span {
    return this.open('[', `](${destination})`);
  }

  close(span: Span): void {
    if (this.waiting.at(-1) === span) this.waiting.pop();
    if (!span.opened) return;
    if (span.opener === '[') this.inLink = false;
    span.closedAt = this.pieces.push({ kind: 'close', text: span.closer, inLink: false }) - 1;
  }

  toText(): string {
    return this.pieces.map(({ text }) => text).join('');
  }

  toMarkdown(): string {
    const { pieces } = this;

    for (const span of this.emphases) this.dropUnlessFlanking(span);
    let hazards: Hazards | undefined;
    let markdown = '';
    const merged = mergeNeighbours(pieces);
    for (const [index, piece] of merged.entries()) {
      let { text } = piece;
      if (piece.kind === 'code') text = codeSpan(text);
      else if (piece.kind === 'text') {
        if (needsEscapes(text)) {
          hazards ??= hazardsOf(merged.map((part) => (part.kind === 'code' ? `\`${part.text}` : part.text)).join(''));
          text = escapeText(text, hazards, piece.inLink);
        }
        if (text.endsWith('!') && merged[index + 1]?.text === '[') text = `${text.slice(0, -1)}\\!`;
      }
      markdown += text;
    }
    return markdown;
  }

  private open(opener: string, closer: string): Span {
    const span = { opener, closer, opened: undefined, openedAt: 0, closedAt: 0 };
    this.waiting.push(span);
    return span;
  }

  private startContent(kind: Piece['kind']): void {
    const joinsCode =
      this.gapInCode && kind === 'code' && this.pieces.at(-1)?.kind === 'code' && this.waiting.length === 0;
    if (this.gap !== '' && this.pieces.length > 0) this.append(joinsCode ? 'code' : 'text', this.gap);
    this.gap = '';
    if (this.waiting.length === 0) return;
    for (const span of this.waiting.splice(0)) {
      const last = this.pieces.at(-1);
      if (span.opener === '[') this.inLink = true;
      else if (last?.kind === 'close' && !last.text.startsWith(']')) {
        // Marks that touch would merge into one run. The same mark goes on, and another is left out.
        const previous = this.emphases.at(-1);
        if (previous?.opener !== span.opener || previous.closedAt !== this.pieces.length - 1) continue;
        this.pieces.pop();
        this.emphases[this.emphases.length - 1] = Object.assign(span, {
          opened: previous.opened,
          openedAt: previous.openedAt,
        });
        continue;
      } else this.emphases.push(span);
      span.opened = { kind: 'open', text: span.opener, inLink: false };
      span.openedAt = this.pieces.push(span.opened) - 1;
    }
  }

  private append(kind: Piece['kind'], text: string): void {
    this.pieces.push({ kind, text, inLink: this.inLink });
  }

  /** CommonMark ignores a mark that has punctuation on its inner side and a letter on its outer side. */
  private dropUnlessFlanking({ openedAt, closedAt }: Span): void {
    const { pieces } = this;
    const edge = (from: number, step: 1 | -1): string => {
      let index = from + step;
      while (pieces[index]?.text === '') index += step;
      const text = pieces[index]?.kind === 'code' ? '`' : (pieces[index]?.text ?? ' ');
      return (step === 1 ? [...text.slice(0, 2)][0] : [...text.slice(-2)].at(-1)) as string;
    };
    const works = (inner: string, outer: string): boolean =>
      !PUNCTUATION.test(inner) || outer === ' ' || outer === '\n' || PUNCTUATION.test(outer);
    if (works(edge(openedAt, 1), edge(openedAt, -1)) && works(edge(closedAt, -1), edge(closedAt, 1))) return;
    (pieces[openedAt] as Piece).text = '';
    (pieces[closedAt] as Piece).text = '';
  }
}

/** Escapes depend on the characters around them, and two code spans that touch would not parse. */
function mergeNeighbours(pieces: Piece[]): Piece[] {
  const merged: Piece[] = [];
  let last: Piece | undefined;
  for (const piece of pieces) {
    if (piece.text === '') continue;
    if (piece.kind === last?.kind && (piece.kind === 'text' || piece.kind === 'code')) last.text += piece.text;
    else {
      last = { kind: piece.kind, text: piece.text, inLink: piece.inLink };
      merged.push(last);
    }
  }
  return merged;
}

function codeSpan(code: string): string {
  const ticks = backticksFor(code, 1);
  const padding = code.startsWith('`') || code.endsWith('`') ? ' ' : '';
  return ticks + padding + code + padding + ticks;
}
