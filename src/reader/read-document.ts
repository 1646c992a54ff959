// The reader's entry point for bytes. Small documents are converted and viewed in place, and large ones in a worker.
import { setImmediate } from 'node:timers';
import { type LinkedController, linkSignals, throwIfAborted } from '../core/deadline.js';
import { WebreachError } from '../core/errors.js';
import type { Document } from './document.js';
import type { DocumentSource } from './input/source.js';
import type { IsolationLimits, JobQueue } from './isolation/job-queue.js';
import type { Isolation, Job, OnStage } from './isolation/protocol.js';
import { type Body, documentOf, packedOf, type StoredDocument } from './isolation/stored-document.js';
import type { TaskArgument, TaskName, TaskResult } from './isolation/tasks.js';
import { findWorkerFile } from './isolation/worker-file.js';
import type { DocumentView, ViewOptions } from './view/types.js';

export { deserialise, type StoredDocument, serialise } from './isolation/stored-document.js';

/** What was read of an index. It is cheap to unpack at any size. */
export const indexIn = ({ isIndex, body }: StoredDocument): Document | undefined =>
  isIndex ? documentOf(body) : undefined;

export interface DocumentReader {
  read(source: DocumentSource, signal?: AbortSignal, onStage?: OnStage): Promise<StoredDocument>;
  /** One view of a document. The document's own notes come first. */
  view(document: StoredDocument, options: ViewOptions, signal?: AbortSignal): Promise<DocumentView>;
  /** Runs one of `isolation/tasks.ts` on a document. */
  run<Name extends TaskName>(
    document: StoredDocument,
    name: Name,
    argument: TaskArgument<Name>,
    signal?: AbortSignal,
  ): Promise<TaskResult<Name>>;
  /** Cancels this reader's jobs, and waits for their workers to end. */
  close(): Promise<void>;
}

/** The most weight that is viewed in place, and in a thread. A view in place takes some tens of milliseconds at most. */
const MOST_WEIGHT = { inPlace: 600_000, thread: 1_500_000 };

let sharedQueue: JobQueue | undefined;
const turns: (() => void)[] = [];
let isAlone = false;

/** For a program that makes one call: nothing else waits, so work that has no need of a memory cap needs no thread. */
export function readAlone(): void {
  isAlone = true;
}

function giveTurn(): void {
  turns.shift()?.();
  if (turns.length > 0) setImmediate(giveTurn);
}

/**
 * Gives each caller its own turn of the event loop, so that many of them delay other work no more than one does. The
 * steps that follow a conversion go first: until they are done, the page's tree stays in memory and its caller waits.
 */
export function ownTurn(followsConversion = false): Promise<void> {
  return new Promise((resolve) => {
    if ((followsConversion ? turns.unshift(resolve) : turns.push(resolve)) === 1) setImmediate(giveTurn);
  });
}

/** A user's bundle has no worker, so pages are read in place there. */
const isolates = (isolation: Isolation): boolean =>
  !(isAlone && isolation === 'thread') && findWorkerFile() !== undefined;

function isolationOf({ weight }: Body): Isolation | undefined {
  if (weight <= MOST_WEIGHT.inPlace) return undefined;
  return weight <= MOST_WEIGHT.thread ? 'thread' : 'process';
}

/** All readers of a process share their workers, unless they have `limits` of their own. */
export function createDocumentReader(limits?: Partial<IsolationLimits>): DocumentReader {
  const jobs = new Map<LinkedController, Promise<unknown>>();
  let queue: JobQueue | undefined;

  async function enqueue(job: Job, signal: AbortSignal, onStage: OnStage): Promise<unknown> {
    const { JobQueue } = await import('./isolation/job-queue.js');
    sharedQueue ??= new JobQueue();
    queue ??= limits ? new JobQueue(limits) : sharedQueue;
    return queue.run(job, signal, onStage);
  }

  async function isolate<T>(job: Job, signal: AbortSignal | undefined, onStage: OnStage = () => {}): Promise<T> {
    const controller = linkSignals(signal);
    const result = enqueue(job, controller.signal, onStage);
    jobs.set(controller, result);
    try {
      return (await result) as T;
    } finally {
      jobs.delete(controller);
      controller.unlink();
    }
  }

  const run: DocumentReader['run'] = async ({ body }, name, argument, signal) => {
    const isolation = isolationOf(body);
    if (isolation && isolates(isolation)) {
      const packed = { id: body.id, weight: body.weight, packed: packedOf(body) };
      return isolate({ kind: 'task', name, argument, body: packed, isolation }, signal);
    }
    const { runTask } = await import('./isolation/tasks.js');
    await ownTurn(body.isNew);
    throwIfAborted(signal);
    const document = documentOf(body);
    // A new document holds its page's whole tree, which would live as long as the call's promises or a cached copy.
    if (body.isNew && body.packed) Object.assign(body, { isNew: false, document: undefined });
    return runTask(document, name, argument) as never;
  };

  return {
    async read(source, signal, onStage) {
      const { readSource } = await import('./formats/index.js');
      onStage?.('converting');
      await ownTurn();
      throwIfAborted(signal);
      return readSource(source, (job) => isolate(job, signal, onStage), isolates);
    },
    async view(document, options, signal) {
      const view = await run(document, 'view', options, signal);
      return { ...view, notes: [...document.notes, ...view.notes] };
    },
    run,
    async close() {
      const reason = new WebreachError('cancelled', 'The call was cancelled, because webreach was closed.');
      for (const controller of jobs.keys()) controller.abort(reason);
      await Promise.allSettled(jobs.values());
      await queue?.release();
    },
  };
}
