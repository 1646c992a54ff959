// Keep both imports static: the sniffer `require`s the decoder's package, which fails while an `import()` loads it.
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

/** A byte-order mark wins, then the header's `charset`, then an HTML page's own declaration, then UTF-8. */
export function decode(bytes: Uint8Array, charset: string | undefined, mayBeHtml: boolean): string {
  const options = { transportLayerEncodingLabel: charset, defaultEncoding: 'UTF-8', xml: !mayBeHtml };
  return legacyHookDecode(bytes, sniffEncoding(bytes, options));
}
