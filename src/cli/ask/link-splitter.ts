const LABEL = String.raw`(?:[^\[\]\n]|\[\d+\])*`;
const ADDRESS = String.raw`(?:[^\s()]|\([^\s()]*\))*`;
const LINK = new RegExp(String.raw`^\[(${LABEL})\]\((${ADDRESS})\)`);
const LINK_SO_FAR = new RegExp(String.raw`^\[${LABEL}(?:\[\d*|\](?:\(${ADDRESS}(?:\([^\s()]*)?)?)?$`);
const LONGEST_LINK = 2000;

export interface TextPiece {
  /** As it was written. */
  text: string;
  /** Set if the piece is a whole Markdown link. */
  link?: { label: string; url: string };
}

export interface LinkSplitter {
  /** The pieces that are settled. What may still become a link waits. */
  push(text: string): TextPiece[];
  /** What was waiting. */
  flush(): string;
}

/** Finds the Markdown links in streamed text, wherever its pieces are cut. */
export function createLinkSplitter(): LinkSplitter {
  let waiting = '';

  function nextPiece(): TextPiece | undefined {
    const [text, label = '', url = ''] = LINK.exec(waiting) ?? [];
    if (text) return { text, link: { label, url } };
    if (!waiting || (waiting.length < LONGEST_LINK && LINK_SO_FAR.test(waiting))) return undefined;
    const opening = waiting.indexOf('[', 1);
    return { text: opening < 0 ? waiting : waiting.slice(0, opening) };
  }

  return {
    push(text) {
      waiting += text;
      const pieces: TextPiece[] = [];
      for (let piece = nextPiece(); piece; piece = nextPiece()) {
        pieces.push(piece);
        waiting = waiting.slice(piece.text.length);
      }
      return pieces;
    },
    flush() {
      const rest = waiting;
      waiting = '';
      return rest;
    },
  };
}
