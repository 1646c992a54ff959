export interface Heading {
  /** 1 to 6. */
  level: number;
  text: string;
  /** Where the heading's line starts in `content`. */
  offset: number;
}

/** A whole page as text, before paging or passage search. Plain JSON, so it can be cached or sent between threads. */
export interface PageDocument {
  title: string;
  /** Page text only, with no control characters but tab and line feed. */
  content: string;
  headings: Heading[];
  /** The offset in `content` of each element id or anchor name that a `#fragment` can point to. */
  anchors: [id: string, offset: number][];
  /** What the reader should know about what is missing from `content`. */
  notes: string[];
}

export interface HtmlDocument extends PageDocument {
  /** The absolute target of an immediate `<meta http-equiv="refresh">`. */
  refreshUrl?: string;
  /** The page is an empty shell that scripts fill. `notes` says so too. */
  needsJavaScript: boolean;
}

export interface HtmlOptions {
  /** The page's address, which makes its links absolute. */
  url?: string;
  format?: 'markdown' | 'text';
  /** Skip main-content selection. */
  fullPage?: boolean;
}
