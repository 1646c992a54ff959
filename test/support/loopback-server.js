// Free of vitest, so that conformance runs and benchmarks can use it too.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * Serves `handler(request, response, seen)` on a free loopback port.
 * `seen` is `{ method, url, headers, body, json, index }`, and `requests` lists them all.
 */
export async function startServer(handler) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request).catch(() => '');
    const json = body && headers['content-type']?.includes('json') ? JSON.parse(body) : undefined;
    const seen = { method, url, headers, body, json, index: requests.length };
    requests.push(seen);
    await handler(request, response, seen);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { server, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests, close };
}

/** A handler with one fixed answer. A string or bytes go as HTML, and anything else as JSON. */
export function reply(body, { status = 200, headers = {} } = {}) {
  const raw = typeof body === 'string' || body instanceof Uint8Array;
  const type = raw ? 'text/html; charset=utf-8' : 'application/json';
  return (_request, response) => {
    response.writeHead(status, { 'content-type': type, ...headers }).end(raw ? body : JSON.stringify(body));
  };
}
