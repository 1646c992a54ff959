import { resolve } from 'node:path';

/** The folder with `corpus/`, `recordings/` and `tools/`. */
export const DATA_FOLDER = resolve(process.env.WEBREACH_DATA ?? '../shared');
