// What every format takes and gives.
import type { Document } from '../document.js';

export interface DocumentSource {
  bytes: Uint8Array;
  /** The whole `Content-Type` header. */
  contentType?: string;
  /** The file's address, which makes its links absolute. */
  url?: string;
  /** Hints at the format, in place of the path of `url`. */
  fileName?: string;
  /** `html` asks for the source of a page, feed or notebook. The other two give the same document. */
  format: 'markdown' | 'text' | 'html';
  /** The page has nothing but content, so no selection is needed. */
  isAllContent?: boolean;
  /** The bytes are a `Thread` that a site's route put together, as JSON. */
  isThread?: boolean;
  /** A crawl wants only what it says about other pages: the text of a `file` for programs, or the links of a long `page`. */
  index?: 'file' | 'page' | undefined;
  /** Give a picture as `image`. Without this it is refused. */
  images?: boolean;
  /** The most that a compressed file may inflate to. The default is the download cap for what it holds. */
  maxBytes?: number;
  /** Credentials that were sent for it, and that it may repeat. */
  secrets?: readonly string[];
}

export interface ConvertedDocument extends Document {
  /** The bare media type. Where the header was absent or wrong, it is what the bytes turned out to be. */
  readonly contentType: string;
  /** It has only what `index` asked for, so it is of no use to a view. */
  readonly isIndex?: boolean | undefined;
}
