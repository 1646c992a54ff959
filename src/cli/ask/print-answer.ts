import { counted, oneLine } from '../../core/text.js';
import type { DoneEvent, ModelEvent, SearchResultEvent, SearchStartEvent } from '../../models/events.js';
import type { ToolCall } from '../../models/types.js';
import { WIRES } from '../../models/wires/index.js';
import { printJson } from '../output.js';
import { Citations } from './citations.js';
import { Screen } from './screen.js';
import { describeAnswer } from './summary.js';

function describeSearchStart({ queries, mode, provider }: SearchStartEvent): string {
  const what = queries.length > 0 ? queries.map((query) => `"${oneLine(query, 120)}"`).join(', ') : 'the web';
  return `Searching ${what}${mode === 'native' ? ` with ${provider}` : ''}`;
}

function describeSearchResult({ sources, provider, error, mode }: SearchResultEvent): string | undefined {
  if (error) return `  The search failed: ${oneLine(error, 300)}`;
  // Some vendors never list what a search found.
  return sources.length > 0 || mode === 'client'
    ? `  ${counted(sources.length, 'result')} from ${provider}`
    : undefined;
}

function describeCall({ name, arguments: args }: ToolCall): string | undefined {
  if (name === 'websearch') return undefined;
  return oneLine(name === 'webfetch' ? `Reading ${String(args.url)}` : `Calling ${name}`, 200);
}

/** Turns events into what a person reads. */
function createPrinter(screen: Screen, citations: Citations, hasSchema: boolean): (event: ModelEvent) => void {
  function progress(line: string | undefined, next: string): void {
    screen.endParagraph();
    if (line) screen.note(screen.paintProgress('dim', line));
    screen.busy(next);
  }

  return (event) => {
    if (event.type === 'text') {
      if (hasSchema) return;
      citations.addText(event.text);
      screen.answer(event.text);
    } else if (event.type === 'route') {
      // Google's terms forbid changing a grounded answer.
      citations.takesMarkers = !(WIRES[event.wire].restrictedLinks && event.mode === 'native');
      screen.busy('Asking');
    } else if (event.type === 'reasoning') screen.busy('Thinking');
    else if (event.type === 'citation') {
      const number = !hasSchema && citations.markerForClaim(event);
      if (number) screen.cite(number);
    } else if (event.type === 'search-start') progress(describeSearchStart(event), 'Searching');
    else if (event.type === 'search-result') {
      citations.addSources(event.sources);
      progress(describeSearchResult(event), 'Thinking');
    } else if (event.type === 'tool-call') progress(describeCall(event), 'Working');
    else if (event.type === 'tool-result') {
      progress(event.isError && event.name !== 'websearch' ? `  ${oneLine(event.text, 300)}` : undefined, 'Thinking');
    } else if (event.type === 'warning') {
      screen.note(screen.paintProgress('yellow', `webreach: warning: ${oneLine(event.message)}`), true);
      screen.busy('Asking');
    } else if (hasSchema) {
      // Standard output is the object alone, for the next program to read.
      screen.stopSpinner();
      printJson(event.object);
      const cited = [...new Set(event.citations.map(({ url }) => url))];
      screen.note(describeAnswer(event, cited, screen.paintProgress, process.stderr.isTTY), true);
    } else {
      screen.endParagraph();
      screen.write(`${describeAnswer(event, citations.cited, screen.paint, process.stdout.isTTY)}\n`);
    }
  };
}

/** Prints the events of one question as they come, and gives the last. */
export async function printAnswer(
  events: AsyncIterable<ModelEvent>,
  json: boolean,
  hasSchema = false,
): Promise<DoneEvent> {
  const citations = new Citations();
  const screen = new Screen((url) => citations.markerForLink(url));
  const print = json ? printJson : createPrinter(screen, citations, hasSchema);
  let last: ModelEvent | undefined;
  try {
    for await (last of events) print(last);
    return last as DoneEvent;
  } finally {
    screen.stopSpinner();
    screen.endParagraph(1);
  }
}
