import type { ParsedPage } from '../page.js';
import { maskOf } from './regions.js';
import { isTechnical, type Survey } from './survey.js';
import { hashOf } from './words.js';

const MANUAL_ADDRESS =
  /\/\/(?:docs?|developers?|api|man|manpages)\.|\/(?:\w*docs?|documentation|api|ref|reference|manual|man\d?|handbook|spec)\//i;
const MANUAL_TITLE_WORDS = new Set('documentation docs manual reference api specification'.split(' ').map(hashOf));
const BLOG_ADDRESS = /blog|\/(?:news|story|posts?|articles?|20\d\d)\//i;
const REPOSITORY_PARTS = new Set(
  'issues pulls pull-requests merge_requests commit commits branches tags releases tree refs log'.split(' '),
);
const LAST_LETTERS = new Set([...REPOSITORY_PARTS].map((part) => part.charCodeAt(part.length - 1)));
const FEWEST_REPOSITORY_LINKS = 3;
const SYMBOL_SHARE = 0.005;
const COMMON = 0.05;

export type PageKind = 'manual' | 'codeHost' | 'thread' | 'article' | 'other';

export function pageKindOf(page: ParsedPage, survey: Survey): PageKind {
  if (isCodeHost(page)) return 'codeHost';
  if (isManual(page, survey)) return 'manual';
  if (survey.layout.declaresThread) return 'thread';
  return survey.layout.declaresArticle ? 'article' : 'other';
}

function isManual(page: ParsedPage, survey: Survey): boolean {
  const { blocks, title, declaresThread, declaresArticle } = survey.layout;
  const address = page.metadata.url?.href ?? '';
  const hasManualAddress = MANUAL_ADDRESS.test(address);
  const hasManualTitle = title.leadingWords.some((word) => MANUAL_TITLE_WORDS.has(word));
  const technical = countTechnical(survey);
  if (hasManualAddress && (technical > 1 || !BLOG_ADDRESS.test(address))) return true;
  // A manual's page about threads has that word in its address too, but no posts.
  if (declaresThread && hasPosts(survey)) return false;
  const isArticle = declaresArticle || BLOG_ADDRESS.test(address);
  if (isArticle) return hasManualTitle && technical > 1;
  return (
    isBareAndSymbolic(survey) ||
    technical >= Math.min(2, blocks.length * COMMON) ||
    (hasManualTitle && (technical > 0 || survey.prices.total === 0))
  );
}

/**
 * Some generators set code by style sheet alone, so only its brackets give it away. Other sites have brackets too, but
 * they describe each page to search engines, or take comments.
 */
function isBareAndSymbolic(survey: Survey): boolean {
  const { blocks, description, socialTitle, type, linkedTypes } = survey.layout;
  if (description.words > 0 || socialTitle.words > 0 || type !== '' || linkedTypes !== '') return false;
  const symbols = blocks.reduce((sum, block) => sum + block.symbols, 0);
  return symbols > survey.size.total * SYMBOL_SHARE && !hasPosts(survey);
}

/** Any page may have a stray `word(`, so signatures that are not set as code count only where they are common. */
function countTechnical({ layout: { blocks }, prices }: Survey): number {
  let code = 0;
  let all = 0;
  for (const block of blocks) {
    if (!isTechnical(block)) continue;
    all++;
    if (block.kind === 'code' || block.codeSize > 0 || block.hasFormula) code++;
  }
  return all >= blocks.length * COMMON && all > prices.total ? all : code;
}

const POST = maskOf('post', 'comment');
function hasPosts(survey: Survey): boolean {
  return survey.layout.regions.some((region) => region.classHints & POST);
}

/** A repository's pages all link to its issues, commits, branches and the like, on their own site. */
function isCodeHost({ nodes, metadata }: ParsedPage): boolean {
  const origin = metadata.url ? `${metadata.url.origin}/` : '/';
  const found = new Set<string>();
  return nodes.some((node) => {
    const href = (node.tag.name === 'a' && node.attribute('href')) || '';
    const end = href.length - (href.at(-1) === '/' ? 1 : 0);
    // Most addresses are ruled out by their last letter, before any string is made.
    if (end < 2 || !LAST_LETTERS.has(href.charCodeAt(end - 1))) return false;
    const part = href.slice(href.lastIndexOf('/', end - 1) + 1, end);
    const isOwn = href.startsWith('/') || href.startsWith(origin);
    return isOwn && REPOSITORY_PARTS.has(part) && found.add(part).size >= FEWEST_REPOSITORY_LINKS;
  });
}
