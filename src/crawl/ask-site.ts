// `scope: 'site'`: the passages of a whole site that answer a query, or the list of its pages.
import { counted, formatDuration, oneLine } from '../core/text.js';
import type { Fetcher } from '../fetch/fetcher.js';
import type { Page } from '../fetch/page.js';
import { filterLines } from '../reader/view/filter-lines.js';
import { pageOfList } from '../reader/view/lists.js';
import { QUERY_CHARACTERS } from '../reader/view/names.js';
import {
  describeCut,
  describeMissing,
  judgeMatch,
  MATCHES_CHECKED,
  PASSAGE_SEPARATOR,
  quoted,
} from '../reader/view/passages/site.js';
import type { DocumentView } from '../reader/view/types.js';
import { escapeUrl } from '../reader/view/write/escape.js';
import { type Choice, choosePassages, morePages, rankExcerpts, writePassage } from './answer.js';
import { type CrawledSite, type CrawlRequest, crawlSite } from './crawl.js';
import type { SiteMap, SitePage } from './site-map.js';

export interface SiteRequest extends CrawlRequest {
  view: 'content' | 'links';
  offset: number | undefined;
}

const LONGEST_TITLE = 120;
/** A weak match is probably not the answer, so it is not worth more of a model's context than this. */
const WEAK_MATCH_CHARACTERS = 2000;
const FAILURES_NAMED = 3;
const NOTABLE_AGE_MS = 30_000;

const STOPS: Record<NonNullable<CrawledSite['stoppedBy']>, string> = {
  deadline: 'Time ran out before the likeliest pages had all been read. A longer timeout reads more.',
  rate_limit: 'The site asked for fewer requests, so no more pages were read.',
  robots: "The site's robots.txt could not be read, so no other page was asked for. Try again later.",
};

/** Each note's first line is ours. Addresses are the site's words, so they follow on further lines. */
function describeCrawl({
  start,
  map,
  failures,
  disallowed,
  needJavaScript,
  stoppedBy,
  staleSince,
}: CrawledSite): string[] {
  const notes: string[] = stoppedBy ? [STOPS[stoppedBy]] : [];
  if (needJavaScript > 0) {
    const subject =
      start.document.needsJavaScript === 'all'
        ? 'This site needs'
        : `${needJavaScript} of the pages need${needJavaScript === 1 ? 's' : ''}`;
    notes.push(
      `${subject} JavaScript, which scope site does not run, so ${counted(needJavaScript, 'page')} could not be searched. Fetch one page at a time, which can use a browser.`,
    );
  } else if (map.pages.length === 1 && !stoppedBy && disallowed === 0) {
    notes.push(
      "No other page was found under this URL's folder. Links with a query string or nofollow are not followed. To cover more, pass the URL of a folder further up.",
    );
  }
  if (disallowed > 0) notes.push(`The site's robots.txt kept ${counted(disallowed, 'page')} from being read.`);
  if (failures.length > 0) {
    const lines = failures
      .slice(0, FAILURES_NAMED)
      .map(({ page, error }) => `${page.url} (${error.status ? `HTTP ${error.status}` : error.code})`);
    notes.push(
      [
        `${counted(failures.length, 'page')} could not be read${failures.length > FAILURES_NAMED ? ', such as' : ''}:`,
        ...lines,
      ].join('\n'),
    );
  }
  const age = Date.now() - (staleSince ?? Date.now());
  if (age >= NOTABLE_AGE_MS) {
    notes.push(`Some pages are copies made up to ${formatDuration(age)} ago. The same call again asks the site anew.`);
  }
  return notes;
}

function describeCoverage(map: SiteMap): string {
  const { pagesRead, pagesKnown } = map.progress;
  return `Read ${pagesRead} of the ${counted(pagesKnown, 'page')} known under this URL's folder`;
}

function describePhrases(map: SiteMap, chosen: readonly Choice[]): string[] {
  const isExact = chosen.some(({ excerpt }) => excerpt.isExact);
  return map.query.phrases.map(({ text }, index) => {
    const counts = map.pages.map(({ survey }) => survey?.phraseCounts[index] ?? 0).filter(Boolean);
    const total = counts.reduce((sum, count) => sum + count, 0);
    const found = `${quoted(text)} has ${counted(total, 'exact match', 'exact matches')} in the pages that were read`;
    if (total === 0)
      return `${found}${chosen.length > 0 && !isExact ? ', so these passages only have similar words' : ''}.`;
    return `${found}, on ${counts.length} of them.${total > chosen.length ? ' Not all may be shown: for more, raise maxCharacters.' : ''}`;
  });
}

/** Without the site's name, which the titles of all its pages repeat. */
function titleOf({ title, path }: SitePage, map: SiteMap): string {
  return oneLine(map.withoutName(title) || path, LONGEST_TITLE);
}

function viewPassages({ map }: CrawledSite, maxCharacters: number): DocumentView {
  const { query } = map;
  const { candidates, frequencies } = rankExcerpts(map);
  const best = candidates.slice(0, MATCHES_CHECKED).map(({ excerpt }) => excerpt.text);
  const verdict = candidates[0]?.excerpt.isExact ? undefined : judgeMatch(query, frequencies, best);
  const budget = verdict?.strength === 'weak' ? Math.min(maxCharacters, WEAK_MATCH_CHARACTERS) : maxCharacters;
  const chosen = verdict?.strength === 'none' ? [] : choosePassages(candidates, budget);
  let position = 0;
  const passages = chosen.map(({ page, url, text }) => {
    const end = position + writePassage({ url, text }).length;
    position = end + PASSAGE_SEPARATOR.length;
    return { url, title: titleOf(page, map), text, offset: end - text.length, end };
  });
  const content = passages.map(writePassage).join(PASSAGE_SEPARATOR);
  let outcome = "and these are their best passages. To read one's whole section, fetch its URL with no query or scope.";
  if (passages.length === 0) {
    outcome =
      verdict?.strength === 'none'
        ? `and found no passage for ${quoted(query.text)} in those. Try other words or likely names, or set view to links for the pages.`
        : 'but no passage fits in maxCharacters together with its URL.';
  }
  const notes = [
    `${describeCoverage(map)}, ${outcome}`,
    ...describePhrases(map, chosen),
    ...(verdict && passages.length > 0 ? describeMissing(verdict, 'in the pages that were read') : []),
    ...describeCut(query),
  ];
  const more = morePages(map, candidates, chosen).map((page) => ({ title: titleOf(page, map), url: page.url }));
  return {
    content,
    offset: 0,
    nextOffset: null,
    totalCharacters: content.length,
    notes,
    outline: [],
    passages,
    morePages: more,
  };
}

function viewPages(
  { map }: CrawledSite,
  { query, offset }: SiteRequest,
  maxCharacters: number | undefined,
): DocumentView {
  // By path, so that the offsets of a long list hold from one call to the next.
  const pages = map.pages.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const all = pages.map((page) => {
    const title = oneLine(map.withoutName(page.title), LONGEST_TITLE);
    return title ? `- [${title}](${escapeUrl(page.url)})` : `- <${escapeUrl(page.url)}>`;
  });
  const { lines, isPartial } = query ? filterLines(all, query) : { lines: all, isPartial: false };
  const notes = [`${describeCoverage(map)}. The site may have others.`];
  if (query && lines.length === 0)
    notes.push(`No title or URL matches ${quoted(query)}. To search their text, leave out view.`);
  else if (query)
    notes.push(`${isPartial ? 'No line has the whole query. Lines with part of it' : 'Matches'}: ${lines.length}.`);
  return pageOfList('links', lines, notes, { offset, maxCharacters });
}

/** Reads a site once, and gives a function that writes the reply at any size. */
export async function askSite(fetcher: Fetcher, request: SiteRequest): Promise<(maxCharacters?: number) => Page> {
  const site = await crawlSite(fetcher, request);
  const { finalUrl, contentType, document, downloadNotes = [] } = site.start;
  return (maxCharacters) => {
    const view =
      request.view === 'links'
        ? viewPages(site, request, maxCharacters)
        : viewPassages(site, maxCharacters ?? QUERY_CHARACTERS);
    return {
      url: request.url.href,
      finalUrl,
      title: document.title,
      contentType,
      ...view,
      notes: [...view.notes, ...describeCrawl(site), ...downloadNotes],
      ...(site.isPrivate && { isPrivate: true }),
    };
  };
}
