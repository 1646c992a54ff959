import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { scratchFolder } from '../test/support/index.js';
import { freePort, startProgram } from './programs.js';

// Debian's build has no default settings to fall back on, so this is all that it needs to start.
function settings(port, engineUrl) {
  return {
    general: { debug: false, instance_name: 'test' },
    brand: {},
    search: { safe_search: 0, autocomplete: '', default_lang: '', ban_time_on_fail: 0, max_ban_time_on_fail: 0 },
    server: {
      port,
      bind_address: '127.0.0.1',
      secret_key: 'only-for-tests',
      base_url: false,
      image_proxy: false,
      http_protocol_version: '1.1',
    },
    ui: {
      static_path: '/usr/share/python3-searx/static',
      templates_path: '/usr/share/python3-searx/templates',
      default_theme: 'oscar',
      default_locale: '',
    },
    outgoing: { request_timeout: 8 },
    locales: { en: 'English' },
    doi_resolvers: { local: engineUrl },
    default_doi_resolver: 'local',
    engines: [
      {
        name: 'local',
        shortcut: 'lo',
        engine: 'json_engine',
        categories: 'general',
        enable_http: true,
        search_url: `${engineUrl}/?q={query}`,
        results_query: 'hits',
        url_query: 'url',
        title_query: 'title',
        content_query: 'snippet',
      },
    ],
  };
}

/**
 * Runs Debian's searx for the current test, and gives its base URL. Its only engine is `engineUrl`, which answers
 * `/?q=…` with `{ hits: [{ url, title, snippet }] }`.
 */
export async function startSearx(engineUrl) {
  const port = await freePort();
  const file = join(scratchFolder(), 'settings.yml');
  writeFileSync(file, stringify(settings(port, engineUrl)));
  await startProgram('env', [`SEARX_SETTINGS_PATH=${file}`, 'searx-run'], port);
  return `http://127.0.0.1:${port}`;
}
