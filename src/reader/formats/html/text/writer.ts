import type { Mark, MarkKind, RichText } from '../../../document.js';
import type { Node } from '../parse/tree.js';

const UNTIDY_SPACE = /\s{2,}|[^\S ]/g;

export const foldSpace = (text: string): string => text.replace(UNTIDY_SPACE, ' ');

/** Collects one paragraph's text and marks. It folds white space, and leaves out marks that cover nothing. */
export class TextWriter {
  private content = '';
  private readonly marks: Mark[] = [];
  /** Marks that are open and have no content yet. */
  private readonly waiting: Mark[] = [];
  private gap: '' | ' ' | '\n' | '\n\n' = '';
  private lastRun = '';

  /** The last run of text, if nothing parts it from what comes next. */
  get lastText(): string {
    return this.gap === '' ? this.lastRun : '';
  }

  text(source: string): void {
    const folded = foldSpace(source);
    const text = folded.trim();
    if (folded.startsWith(' ')) this.space();
    if (text === '') return;
    this.append(text);
    if (folded.endsWith(' ')) this.space();
  }

  /** Writes text as it is, under a mark of its own. */
  marked(kind: MarkKind, text: string, url?: string): Mark {
    const mark = this.open(kind, url);
    this.append(text);
    this.close(mark);
    return mark;
  }

  space(): void {
    this.gap ||= ' ';
  }

  lineBreak(blankLine = false): void {
    if (this.gap !== '\n\n') this.gap = blankLine ? '\n\n' : '\n';
  }

  open(kind: MarkKind, url?: string): Mark {
    const mark: Mark = { kind, start: 0, end: 0, url, nofollow: undefined, embed: undefined };
    this.waiting.push(mark);
    return mark;
  }

  close(mark: Mark): void {
    if (this.waiting.at(-1) === mark) this.waiting.pop();
    mark.end = this.content.length;
  }

  finish(): RichText {
    return { text: this.content, marks: this.marks.length > 0 ? this.marks : undefined };
  }

  private append(text: string): void {
    if (this.content !== '' || this.marks.length > 0) this.content += this.gap;
    this.gap = '';
    if (this.waiting.length > 0) {
      for (const mark of this.waiting) {
        mark.start = this.content.length;
        this.marks.push(mark);
      }
      this.waiting.length = 0;
    }
    this.content += text;
    this.lastRun = text;
  }
}

// Style sheets set neighbouring labels apart, so without them `Price` and `$5` would run together. But highlighters
// also cut one name into neighbouring elements, and a space there makes a name that does not exist.

const NEW_WORD = /^(?:[\p{Ll}\d.:!?)%]\p{Lu}|\p{Lu}{2}\p{Ll}|\p{Ll}\d|[\p{L}\d:][$€£]|\d\p{L}\p{L}|:[\p{L}\d])/u;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;
/** `tide.` or a lone dot. A sentence has several words before its full stop. */
const QUALIFIER = /^(?:[A-Za-z_$][\w.$]*)?\.$|\s[a-z_]\w*(?:\.\w+)+\.$/;
const MEMBER = /^[\w$.]+(?:[(<[]|\s*$)/;
const CODE_CLASS =
  /(?:^|\s)(?:sig|(?:\w+[-_])?signature|code(?:-\w+)?|highlight|hljs\S*|token|font-mono|src|source-\w+|desc\w*name)(?:\s|$)/;
/** Each is drawn in a box of its own, whatever its letters. */
const BADGE_CLASS = /(?:label|badge|chip|pill|\btag)(?:\s|$)/i;
const WRAPPERS = 5;

export const isBadge = ({ className }: Node): boolean => BADGE_CLASS.test(className);

/** Whether a space belongs between `before` and the text `node`. At a `seam`, two elements touch. */
export function startsNewWord(before: string, node: Node, seam: boolean): boolean {
  if (before === '') return false;
  const box = node.parent as Node;
  if (isBadge(box) && (seam || (node.index === box.index + 1 && /badge/i.test(box.className))))
    return !isSetAsCode(node);
  const last = before[before.length - 1] as string;
  const next = node.text.slice(0, 2);
  // The children of a grid or a flex box each have a place of their own, so two numbers there are not one.
  if (
    seam &&
    /^\d\d/.test(last + next) &&
    /\b(?:grid|flex)\b/.test(`${box.parent?.className} ${box.parent?.attribute('style')}`)
  )
    return true;
  const looksNew = (seam && NEW_WORD.test(last + next)) || (last >= '0' && last <= '9' && CAPITALISED.test(next));
  return looksNew && !continuesName(before, node.text) && !isSetAsCode(node);
}

/** Whether a space belongs between a link that ends with `before` and the `link` that touches it. */
export const partsLinks = (before: string, link: Node): boolean =>
  !before.endsWith('::') && !QUALIFIER.test(before.slice(-80)) && !isSetAsCode(link);

const continuesName = (before: string, text: string): boolean =>
  before.endsWith('::') || (QUALIFIER.test(before.slice(-80)) && MEMBER.test(text.slice(0, 80)));

function isSetAsCode(node: Node): boolean {
  for (let outer = node.parent, step = 0; outer && step < WRAPPERS; outer = outer.parent, step++) {
    if (CODE_CLASS.test(outer.className)) return true;
    if (outer.tag.block) break;
  }
  return false;
}
