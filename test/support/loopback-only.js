// Fails every connection and lookup that would leave loopback. Child processes load it with `--import`.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

/** What was refused, so that a test fails even if the code under test swallows the error. */
export const escapes = [];

const isLoopback = (host) => /^(localhost|127\.\d+\.\d+\.\d+|::1)$/.test(host);

function refuse(action, host) {
  escapes.push(`${action} ${host}`);
  return new Error(`Tests stay on loopback, but something tried to ${action} ${host}`);
}

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : typeof second === 'string' ? second : undefined;
  if (!host || isLoopback(host)) return connect.apply(this, args);
  this.connecting = true;
  process.nextTick(() => this.destroy(refuse('connect to', host)));
  return this;
};

const lookup = dns.promises.lookup;
dns.promises.lookup = (host, ...rest) =>
  isLoopback(host) ? lookup(host, ...rest) : Promise.reject(refuse('look up', host));
syncBuiltinESMExports();
