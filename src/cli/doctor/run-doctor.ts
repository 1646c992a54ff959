import { printJson, printText, withProgress } from '../output.js';
import { formatCheckup, formatLiveResults } from './format.js';
import { type Checkup, inspect } from './inspect.js';
import { type LiveResult, planLiveChecks, runLiveCheck } from './live-checks.js';

async function runLive(checkup: Checkup, json: boolean): Promise<LiveResult[]> {
  const checks = planLiveChecks(process.env, checkup);
  const notice =
    checks.length > 0
      ? `This may cost money: making one small real call to each of ${checks.map(({ name }) => name).join(', ')}.`
      : 'No backend or model is set up, so there is nothing to call.';
  if (json) process.stderr.write(`${notice}\n`);
  else printText(`\n${notice}`);
  const results = await withProgress('Calling…', () => Promise.all(checks.map(runLiveCheck)));
  if (!json && results.length > 0) printText(formatLiveResults(results));
  return results;
}

export async function runDoctor({ live = false, json = false }: { live?: boolean; json?: boolean }): Promise<void> {
  const checkup = inspect(process.env);
  if (!json) printText(formatCheckup(checkup));
  const results = live ? await runLive(checkup, json) : undefined;
  if (json) printJson({ ...checkup, live: results });
  if (checkup.problems.length > 0 || results?.some(({ ok }) => !ok)) process.exitCode = 1;
}
