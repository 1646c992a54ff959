import { WebreachError } from '../core/errors.js';
import { formatBytes } from '../core/text.js';

export interface ContentType {
  /** Lower case and without parameters; empty when the header is absent or malformed. */
  mediaType: string;
  charset: string | undefined;
}

const HTML_TYPES = /^(?:text\/(?:x-)?html|application\/(?:vnd\.wap\.)?xhtml\+xml)$/;
const TEXT_TYPES = /^text\/|[/+](?:json|xml|yaml)$|\/(?:x-)?(?:java|ecma)script$/;
// Servers label TypeScript's `.ts` files `video/mp2t`, so the bytes decide there.
const MEDIA_TYPES = /^(?:image|audio|font|model|video(?!\/mp2t$))\//;
const PACKED_TYPES =
  /^application\/(?:x-)?(?:zip|gzip|tar|bzip|7z|xz|zstd|rar|wasm|ogg|font|msword|msdownload|epub|java-archive|vnd\.(?:rar|ms-powerpoint|openxmlformats|oasis|android|debian))/;

export function parseContentType(header: string | undefined = ''): ContentType {
  return {
    mediaType: /^\s*([\w.+-]{1,60}\/[\w.+-]{1,100})/.exec(header)?.[1]?.toLowerCase() ?? '',
    charset: /;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(header)?.[1],
  };
}

export function isHtmlType(mediaType: string): boolean {
  return HTML_TYPES.test(mediaType);
}

export function isTextType(mediaType: string): boolean {
  return TEXT_TYPES.test(mediaType);
}

/** The refusal of content that is neither text nor PDF. `details` follow the type in brackets. */
export function unsupportedContent(mediaType: string, bytes: number | undefined, ...details: string[]): WebreachError {
  const facts = [bytes === undefined ? 'size unknown' : formatBytes(bytes), ...details].join(', ');
  const noun = mediaType.startsWith('image/') ? 'image' : 'file';
  return new WebreachError(
    'unsupported_content',
    `Unsupported fetched ${noun} content type: ${mediaType} (${facts}). Only HTML, text and PDF can be read.`,
  );
}

/** Throws `unsupported_content` for a type that is plainly neither text nor PDF, so that it need not be downloaded. */
export function refuseUnreadableType(contentType: string | undefined, declaredBytes: number | undefined): void {
  const { mediaType } = parseContentType(contentType);
  if (!isTextType(mediaType) && (MEDIA_TYPES.test(mediaType) || PACKED_TYPES.test(mediaType))) {
    throw unsupportedContent(mediaType, declaredBytes);
  }
}
