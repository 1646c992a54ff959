import { Tokenizer } from 'htmlparser2';

/** The members that htmlparser2 declares private and the subclass relies on. A test compares the two tokenizers. */
interface Internals extends Pick<Tokenizer, 'running' | 'reset' | 'write' | 'pause' | 'end'> {
  buffer: string;
  index: number;
  sectionStart: number;
  stateInTagName(code: number): void;
  stateInClosingTagName(code: number): void;
  stateInAttributeName(code: number): void;
}

/** No character above this one ends a name. */
const GREATER_THAN = 62;

const Base = Tokenizer as unknown as new (...parameters: ConstructorParameters<typeof Tokenizer>) => Internals;

/** htmlparser2's tokenizer for a page that is all there, so that it can jump instead of reading every character. */
export class SkippingTokenizer extends Base {
  /** Reads from `start` until the end or a pause. Positions count from the start of the page. */
  readFrom(html: string, start: number): void {
    this.reset();
    this.index = start;
    this.sectionStart = start;
    this.write(html);
  }

  /** Replaces the loop that finds the end of a text, a comment or an attribute's value, which are most of a page. */
  fastForwardTo(code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  }

  override stateInTagName(code: number): void {
    super.stateInTagName(this.skipName(code));
  }

  override stateInClosingTagName(code: number): void {
    super.stateInClosingTagName(this.skipName(code));
  }

  override stateInAttributeName(code: number): void {
    super.stateInAttributeName(this.skipName(code));
  }

  /** Passes over letters, each of which would take a turn of the state machine. Returns the character it stops at. */
  private skipName(current: number): number {
    const { buffer } = this;
    let { index } = this;
    let code = current;
    while (code > GREATER_THAN && index + 1 < buffer.length) code = buffer.charCodeAt(++index);
    this.index = index;
    return code;
  }
}
