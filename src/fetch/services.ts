import type { SingleFlight } from '../core/single-flight.js';
import type { HttpClient } from '../net/response.js';
import type { DocumentSource } from '../reader/input/source.js';
import type { DocumentReader } from '../reader/read-document.js';
import type { Cache } from '../store/store.js';
import type { PageResponse } from './page-request.js';
import type { FetchSettings } from './settings.js';

/** What a question to a whole site adds to each of its loads. */
export interface Crawl {
  /** Runs before every request: each hop, each retry and robots.txt. It throws to refuse one. */
  beforeRequest(url: URL): void | Promise<void>;
  /** Sends a request when its turn at the site has come. It throws to refuse one. */
  send(request: () => Promise<PageResponse>): Promise<PageResponse>;
  index?: DocumentSource['index'];
  /** Lowers the cap on a download. */
  maxBytes?: number;
}

/** What one call works with. */
export interface Services {
  /** Its `policy` is the call's own. */
  settings: FetchSettings;
  http: HttpClient;
  reader: DocumentReader;
  /** Holds robots.txt files, and the waits that sites ask for. */
  state: Cache;
  shareRobots: SingleFlight<string>;
  crawl?: Crawl;
}
