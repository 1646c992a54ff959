import type { HtmlDocument, HtmlOptions } from '../document.js';
import { cutBlocks } from './blocks/cut-blocks.js';
import { readMetadata } from './metadata.js';
import { parseHtml } from './parse/parse-html.js';
import { placeStreamedParts } from './parse/streamed.js';
import { markHidden } from './parse/visibility.js';
import { renderBlocks } from './render/render-blocks.js';
import { Rendering } from './render/rendering.js';

/** Turns a page into its main content, as Markdown or plain text. Throws `too_complex` past the reader's limits. */
export function convertHtml(html: string, options: HtmlOptions = {}): HtmlDocument {
  const tree = parseHtml(html);
  tree.nodes = placeStreamedParts(tree.nodes);
  markHidden(tree);
  const metadata = readMetadata(tree.resources, options.url);
  const chrome = tree.nodes.filter(({ tag }) => tag.name === 'nav' || tag.name === 'footer').slice(0, 50);
  const blocks = cutBlocks(tree.nodes).filter(
    (block) => options.fullPage || !chrome.some((node) => node.index <= block.start && block.start < node.end),
  );
  const text = renderBlocks(new Rendering(tree.nodes, metadata, options.format !== 'text'), blocks);
  const needsJavaScript = text.content === '' && tree.resources.some(({ tag }) => tag.name === 'script');
  return {
    title: metadata.title || (text.headings[0]?.text ?? ''),
    ...text,
    notes: needsJavaScript ? ['This page needs JavaScript to show its content, so its content was not read.'] : [],
    needsJavaScript,
    ...(metadata.refreshUrl && { refreshUrl: metadata.refreshUrl }),
  };
}
