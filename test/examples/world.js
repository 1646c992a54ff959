import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT, reply, serve } from '../support/index.js';
import { searxngReply } from '../support/web.js';
import { searched, startVendor } from '../vendors/index.js';

/** The variables of a small web on loopback: a search service, the example page that it finds, and every vendor. */
export async function startWorld() {
  const site = await serve(reply(readFileSync(join(ROOT, 'examples/tide-guide.html'))));
  const search = await serve(reply(searxngReply([['Reading a tide table', `${site.url}/tides`, 'Spring tides']])));
  const vendor = await startVendor([searched()]);
  onTestFinished(vendor.close);
  return {
    ...vendor.env,
    WEBREACH_MODEL: 'claude-sonnet-5-5',
    WEBREACH_ALLOW_PRIVATE: site.host,
    WEBREACH_SEARCH: 'searxng',
    WEBREACH_SEARXNG_URL: search.url,
  };
}
