// Every way that the rough site misbehaves, through the built library.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWeb } from '../dist/index.js';

export default async function run({ shared, check }) {
  const { startRoughSite, judge } = await import(pathToFileURL(join(shared, 'tools/rough-site.mjs')));
  const site = await startRoughSite();
  const web = createWeb({ env: {}, allowPrivate: new URL(site.url).host });
  for (const { name, url, expect } of site.cases) {
    await check(name, async () => {
      const startedAt = performance.now();
      const outcome = await web.fetch({ url, timeout: 5 }).then(
        (page) => ({ markdown: [page.content, ...page.notes].join('\n') }),
        (error) => ({ error: error.message }),
      );
      assert.deepEqual(judge(expect, { ...outcome, ms: performance.now() - startedAt }), []);
    });
  }
  await Promise.all([web.close(), site.close()]);
}
