import { onTestFinished } from 'vitest';
import { createWeb } from '../../src/index.js';
import { networkTo, serve } from './index.js';

export const SITE = 'http://docs.example';

/** A web client that lasts for the current test, with its tools by name. */
export function openWeb(options = {}) {
  const web = createWeb({ env: {}, ...options });
  onTestFinished(web.close);
  return { ...web, ...Object.fromEntries(web.tools.map((tool) => [tool.name, tool])) };
}

/** A site that answers for every public name, and a web client whose connections all land on it. */
export async function siteAndWeb(handler, { resolve, ...options } = {}) {
  const site = await serve(handler);
  const network = networkTo(site, resolve);
  return { site, network, web: openWeb({ network, ...options }) };
}

/** A handler that picks by path, and answers 404 for the rest. */
export function routes(table) {
  return (request, response, seen) => {
    const handler = table[request.url.split('?')[0]];
    return handler ? handler(request, response, seen) : response.writeHead(404).end();
  };
}

export const redirect = (location) => (_request, response) => response.writeHead(302, { location }).end();

export const article = (body, title = 'Tide tables') =>
  `<!doctype html><html><head><title>${title}</title></head><body><main><h1>${title}</h1>${body}</main></body></html>`;

/** The reply of a SearXNG server, for `[title, url, snippet]` rows. */
export const searxngReply = (rows) => ({ results: rows.map(([title, url, content]) => ({ title, url, content })) });

/** The error that `promise` rejects with. */
export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('The call was expected to fail')),
    (error) => error,
  );
