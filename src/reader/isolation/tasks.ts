// What can be asked of a stored document. Each task is a pure function whose arguments and result are plain data.
import type { Document } from '../document.js';
import { surveyPage } from '../view/passages/site.js';
import { viewDocument } from '../view/view.js';

export const TASKS = {
  view: viewDocument,
  survey: surveyPage,
};

export type TaskName = keyof typeof TASKS;
export type TaskArgument<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskResult<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

export function runTask(document: Document, name: TaskName, argument: unknown): unknown {
  return (TASKS[name] as (document: Document, argument: unknown) => unknown)(document, argument);
}
