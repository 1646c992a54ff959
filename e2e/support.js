import { resolve } from 'node:path';

/** The folder with `corpus/`, `recordings/` and `tools/`. */
export const DATA_FOLDER = resolve(process.env.WEBREACH_DATA ?? '../shared');

/** A Node of version 22 or later, for programs that need one. */
export const NEWER_NODE = process.env.NEWER_NODE ?? process.execPath;
