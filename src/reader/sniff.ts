// Servers mislabel files and often give no type at all, so the first bytes have a say.

const SAMPLE = 4096;

const SIGNATURES: [start: string, mediaType: string][] = [
  ['PK\x03\x04', 'application/zip'],
  ['PK\x05\x06', 'application/zip'],
  ['\x1f\x8b\x08', 'application/gzip'],
  ['\x89PNG\r\n', 'image/png'],
  ['\xff\xd8\xff', 'image/jpeg'],
  ['GIF87a', 'image/gif'],
  ['GIF89a', 'image/gif'],
];

// Bell, backspace, escape and the space controls are left out, since logs and manuals hold them.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to count
const NEVER_IN_TEXT = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/g;

const HTML_START =
  /^\s*<(?:!--|(?:head|meta|title|link|base|style|script|main|article|section|header|nav|div|h[1-6]|p|pre|table|[uod]l|blockquote|span|a|b|br|img|font|center|form|iframe)[\s/>])/i;
const HTML_DOCUMENT = /<(?:!doctype\s+html|html|body)[\s>]/i;

function head(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 1024));
}

/** PDF readers allow other bytes before the header. A text that only mentions the header must not count. */
export function looksLikePdf(bytes: Uint8Array, isLabelledText: boolean): boolean {
  return (isLabelledText ? /^(?:\xef\xbb\xbf)?\s*%PDF-\d/ : /(?:^|[\r\n\0]|^\xef\xbb\xbf) *%PDF-\d/).test(head(bytes));
}

/** The type of a common binary file, from its first bytes. */
export function binaryTypeOf(bytes: Uint8Array): string | undefined {
  const start = head(bytes);
  return SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
}

/** One in ten random bytes is a control character. What claims to be text is forgiven a few stray ones. */
export function looksBinary(text: string, isLabelledText: boolean): boolean {
  const sample = text.slice(0, SAMPLE);
  const controls = sample.match(NEVER_IN_TEXT)?.length ?? 0;
  return controls > (isLabelledText ? 8 : 0) && controls > sample.length * 0.04;
}

export function looksLikeHtml(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  return HTML_START.test(sample) || (/^\s*</.test(sample) && HTML_DOCUMENT.test(sample));
}
