/** The program that reads one document. It sits beside this module in the library and in the CLI's bundle. */
export const WORKER_FILE: URL = new URL('./document-worker.js', import.meta.url);
