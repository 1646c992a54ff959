import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BACKENDS } from '../../src/search/registry.js';

const DOC = readFileSync(new URL('../../docs/backends.md', import.meta.url), 'utf8')
  .replaceAll('`', '')
  .replace(/ +/g, ' ');

test.each(Object.entries(BACKENDS))('the manual is true to %s', (name, backend) => {
  const { key, endpoint = 'none', crystalVariable = 'none', honours } = backend;
  const keyCell = key ? `${key.variable}${key.required ? '' : ', optional'}` : 'none';
  const features = ['recency', 'fast', 'deep', 'livecrawl'].map((feature) =>
    honours.includes(feature) ? 'yes' : 'no',
  );
  expect(DOC).toContain(`| ${name} | ${keyCell} | ${endpoint} | ${crystalVariable} |`);
  expect(DOC).toContain(`| ${name} | ${features.join(' | ')} |`);
});
