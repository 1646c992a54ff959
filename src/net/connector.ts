import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import type { NetworkHooks } from '../core/settings.js';
import { unbracket } from './addresses.js';
import type { AddressGuard } from './guard.js';
import { buildConnector } from './undici.js';

// A call's own deadline ends its wait. This limit frees a socket that nobody waits for any more.
const CONNECT_TIMEOUT_MS = 30_000;

export async function resolveHost(host: string, hooks: NetworkHooks): Promise<string[]> {
  if (net.isIP(host)) return [host];
  const addresses = hooks.resolve
    ? await hooks.resolve(host)
    : (await lookup(host, { all: true })).map((entry) => entry.address);
  if (addresses.length > 0) return addresses;
  throw Object.assign(new Error(`No address for ${host}`), { code: 'ENOTFOUND' });
}

function dial(host: string, port: number, addresses: string[], hooks: NetworkHooks): Socket {
  if (hooks.connect) return hooks.connect(addresses[0] as string, port);
  const checked = addresses.map((address) => ({ address, family: net.isIP(address) }));
  return net.connect({
    host,
    port,
    noDelay: true,
    autoSelectFamily: true,
    // Node's 250 ms gives up on a distant server's only reachable address.
    autoSelectFamilyAttemptTimeout: 1500,
    lookup: (_host, _options, callback) => process.nextTick(callback, null, checked),
  });
}

export interface Connector {
  connect: buildConnector.connector;
  /** Drops the connections that are still being opened. */
  close(): void;
}

/** Resolves a name once, checks the answer and dials that same answer, so a second lookup cannot rebind it. */
export function createConnector(hooks: NetworkHooks, guard?: AddressGuard): Connector {
  const startTls = buildConnector({ timeout: CONNECT_TIMEOUT_MS });
  const opening = new Set<Socket>();

  async function open(host: string, port: number): Promise<Socket> {
    const addresses = await resolveHost(unbracket(host), hooks);
    guard?.checkAddresses(host, port, addresses, false);
    const socket = dial(unbracket(host), port, addresses, hooks);
    const timedOut = (): void => void socket.destroy(Object.assign(new Error('Timed out'), { code: 'ETIMEDOUT' }));
    const timer = setTimeout(timedOut, CONNECT_TIMEOUT_MS).unref();
    opening.add(socket);
    try {
      if (socket.connecting) await once(socket, 'connect');
      return socket;
    } finally {
      clearTimeout(timer);
      opening.delete(socket);
    }
  }

  return {
    connect(options, callback) {
      const secure = options.protocol === 'https:';
      open(options.hostname, Number(options.port) || (secure ? 443 : 80))
        .then((socket) => (secure ? startTls({ ...options, httpSocket: socket }, callback) : callback(null, socket)))
        .catch((error: Error) => callback(error, null));
    },
    close() {
      for (const socket of opening) socket.destroy(new Error('The client was closed'));
    },
  };
}
