import { afterEach, expect } from 'vitest';
import { escapes } from './loopback-only.js';

// A developer's own keys, proxy and settings must not reach a test.
for (const name of Object.keys(process.env).filter((name) => name !== 'WEBREACH_DATA')) {
  if (/_PROXY$|_API_KEY$|_BASE_URL$|^(WEBREACH|CRYSTAL|OPENCLI|OLLAMA)_/i.test(name)) delete process.env[name];
}

afterEach(() => {
  expect(escapes.splice(0), 'connections that tried to leave loopback').toEqual([]);
});
