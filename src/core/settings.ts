import type { Socket } from 'node:net';
import { type DomainPolicy, normalizeDomains } from './domains.js';
import { type Env, readVariable } from './env.js';

/** Replacements for the two steps that touch the network. The address guard runs between them. */
export interface NetworkHooks {
  /** The IP addresses of a host name. The default is the system's resolver. */
  resolve?: (hostname: string) => Promise<string[]>;
  /** Opens a TCP connection to one IP address. */
  connect?: (address: string, port: number) => Socket;
}

export interface ProxyOptions {
  /** `HTTP_PROXY` */
  http?: string;
  /** `HTTPS_PROXY` */
  https?: string;
  /** `NO_PROXY` */
  bypass?: string | readonly string[];
}

/** Settings that every part of webreach takes. An option beats its variable. */
export interface CommonOptions {
  /** Where variables are read. The default is `process.env`. */
  env?: Env;
  /** `WEBREACH_ALLOWED_DOMAINS`: search and read only these domains and their subdomains. */
  allowedDomains?: readonly string[];
  /** `WEBREACH_BLOCKED_DOMAINS`: never search or read these. */
  blockedDomains?: readonly string[];
  /** One proxy for all traffic, a proxy for each scheme, or `false` to ignore the proxy variables. */
  proxy?: string | ProxyOptions | false;
  network?: NetworkHooks;
}

export function resolveEnv(options: CommonOptions): Env {
  return options.env ?? process.env;
}

export function resolveDomainPolicy(options: CommonOptions): DomainPolicy {
  const read = (option: 'allowedDomains' | 'blockedDomains', variable: string): string[] =>
    options[option]
      ? normalizeDomains(options[option], `The ${option} option`)
      : normalizeDomains(readVariable(resolveEnv(options), variable), variable);
  return {
    allowed: read('allowedDomains', 'WEBREACH_ALLOWED_DOMAINS'),
    blocked: read('blockedDomains', 'WEBREACH_BLOCKED_DOMAINS'),
  };
}
