// What a page's address and link text say about its kind: an index, release notes, a copy, or another edition.
import type { Query } from '../reader/view/passages/site.js';

const INDEX_TITLE =
  /^(?:(?:general|full|complete|alphabetical|keyword|site|api|documentation|website keyword) )?(?:index|(?:table of )?contents|site ?map)(?: on one page)?$|^(?:list of )?all (?:items|classes|pages|functions|documents)$/i;
const INDEX_NAME =
  /(?:^|\/)(?:(?:gen|book|keyword_?|allclasses-)index(?:-all)?|index-all|contents|toc|sitemap|quickreference)$/i;
const HUB_TITLE = /^(?:documentation|docs|(?:api |language )?reference|api|(?:reference |user )?manual|user guide)$/i;
const COPY_TITLE = /\b(?:single|one)[- ]page\b|\bprint(?:able| this book)\b|^\[?(?:source|src)\]?$/i;
const COPY_NAME = /(?:^|\/)(?:print|_print|singlehtml|_modules|_sources)(?:\/|$)/i;
const RELEASE_NOTES =
  /(?:^|[/_-])(?:change-?logs?|changes|whats-?new|releases?|release-?(?:notes|log)|relnotes|news|blog|announcements?)(?:[/_.\d-]|$)/i;
const ASKS_FOR_CHANGES =
  /\d\.\d|\b(?:changelog|release[ds]?|deprecat\w+|breaking|upgrad\w+|new in|what's new|changed in)\b/i;

const LANGUAGES = 'ar cs da de el en es fa fi fr he hi hu id it ja ko nl pl pt ro ru sv th tr uk vi zh'.replaceAll(
  ' ',
  '|',
);
const EDITION = new RegExp(
  `(?<=^|/)(?:(?:${LANGUAGES})(?:[-_][a-z]{2,4})?|v\\d+(?:\\.[\\dx]+)*|\\d+(?:\\.[\\dx]+)+|latest|stable|current|dev|next|nightly|main|master)(?=/|$)`,
  'i',
);
const PREFERRED_EDITIONS = ['stable', 'current', 'latest', 'en', 'en-us'];

/** What is left of a page's score if it is release notes, or if another edition is to be preferred. */
const RELEASE_NOTES_SHARE = 0.6;
const OTHER_EDITION_SHARE = 0.3;

/** A list of the site's pages or terms, written for people. */
export const isIndex = (path: string, title: string): boolean => INDEX_TITLE.test(title) || INDEX_NAME.test(path);

/** Where a project's front page has no index, this is the way into its manual. */
export const isHub = (title: string): boolean => HUB_TITLE.test(title);

/** The whole manual on one page, or a listing of source code. Either repeats what other pages say. */
export const isCopy = (path: string, title: string): boolean =>
  !isIndex(path, title) && (COPY_TITLE.test(title) || COPY_NAME.test(path));

/** Weighs pages by their kind. It learns a site's versions and languages from the paths that it is given. */
export class PageKinds {
  readonly #queryWords: string[];
  readonly #wantsChanges: boolean;
  readonly #paths = new Set<string>();
  /** For each folder, the editions in it, with each one's paths as they would be with no edition. */
  readonly #editions = new Map<string, Map<string, string[]>>();
  readonly #preferred = new Map<string, string | undefined>();

  constructor({ text }: Query) {
    this.#queryWords = text.toLowerCase().split(/\s+/);
    this.#wantsChanges = ASKS_FOR_CHANGES.test(text);
  }

  add(path: string): void {
    this.#paths.add(path);
    this.#preferred.clear();
    const found = EDITION.exec(path);
    if (!found) return;
    const [folder, name] = [path.slice(0, found.index), found[0].toLowerCase()];
    const editions = this.#editions.get(folder) ?? new Map<string, string[]>();
    this.#editions.set(folder, editions);
    if (!editions.has(name)) editions.set(name, []);
    editions.get(name)?.push(folder + path.slice(found.index + name.length + 1));
  }

  /** From 0 to 1. */
  shareOf(path: string): number {
    if (RELEASE_NOTES.test(path)) return this.#wantsChanges ? 1 : RELEASE_NOTES_SHARE;
    const found = EDITION.exec(path);
    if (!found) return 1;
    const folder = path.slice(0, found.index);
    if (!this.#preferred.has(folder)) this.#preferred.set(folder, this.#preferredIn(folder));
    return found[0].toLowerCase() === this.#preferred.get(folder) ? 1 : OTHER_EDITION_SHARE;
  }

  /** The edition that the query names, or else the usual one. None is preferred if the folder is itself an edition. */
  #preferredIn(folder: string): string | undefined {
    const editions = this.#editions.get(folder) ?? new Map<string, string[]>();
    const names = [...editions.keys()];
    const asked = names.find(
      (name) => /\d/.test(name) && this.#queryWords.some((word) => word.replace(/^v/, '') === name.replace(/^v/, '')),
    );
    if (asked) return asked;
    const hasTwins = [...editions.values()].some((paths) =>
      paths.some((path) => path !== folder && this.#paths.has(path)),
    );
    if (hasTwins) return undefined;
    const newest = names.filter((name) => /\d/.test(name)).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    return PREFERRED_EDITIONS.find((name) => editions.has(name)) ?? newest[0] ?? names[0];
  }
}
