/** What a site's index for programs says about one page or section. It is only a hint: the page itself is quoted. */
export interface Entry {
  /** As the file writes it, so perhaps relative to the file. */
  address: string;
  title?: string | undefined;
  text?: string | undefined;
  /** In an index for people, the term that stands before the link. */
  lead?: string | undefined;
}

export interface Listing {
  entries: Entry[];
  /** The addresses of further files of the same kind. */
  more?: string[];
}

/** What is known of a site when its indexes are chosen. */
export interface SiteFacts {
  folder: string;
  robots: string;
  /** The addresses of the pages that are known. */
  pages: string[];
  /** It has an index for people, which says more than a bare list of addresses. */
  hasIndexPage: boolean;
  /** The sources that have listed pages. */
  found: ReadonlySet<Source>;
}

/** One kind of file that lists a site's pages. */
export interface Source {
  /** Where the file may be, best first. Each is tried only if those before it listed nothing. */
  places(site: SiteFacts): string[];
  /** A file of another kind, such as an error page, gives no entries. */
  read(text: string): Listing;
}
