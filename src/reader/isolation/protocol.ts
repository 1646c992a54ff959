import type { ErrorCode } from '../../core/errors.js';
import type { PageDocument } from '../document.js';
import type { HtmlRequest } from '../html-document.js';

export type Job = { kind: 'pdf'; bytes: Uint8Array } | { kind: 'html'; html: string; request: HtmlRequest };

export interface JobLimits {
  /** The resident memory of the job's whole process. */
  memoryBytes: number;
  milliseconds: number;
}

export interface JobMessage {
  job: Job;
  limits: JobLimits;
}

export type Outcome =
  { document: PageDocument } | { error: { code: ErrorCode; message: string } } | { exceeded: 'memory' | 'time' };
