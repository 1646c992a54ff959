import type { Citation, DoneEvent, ModelEvent, Route, Source, StopReason, Usage } from './events.js';
import type { Message } from './history/message.js';
import { distinctSources } from './sources.js';
import type { Reply } from './wires/reply.js';

/** What all the requests for one question add up to. */
export class Answer {
  /** The conversation, which grows as the answer does. */
  readonly messages: Message[];
  text = '';
  readonly sources: Source[] = [];
  readonly citations: Citation[] = [];
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0, searches: 0 };
  /** The most characters of tool results, once the model's window has proved too small. */
  budget?: number;
  #route?: Route;
  #vendorSearched = false;
  #owesBreak = false;
  #searchSuggestions?: string;
  readonly #warned = new Set<string>();

  constructor(messages: readonly Message[]) {
    this.messages = [...messages];
  }

  /** A `route` event, if the route is news. */
  announce(route: Route): ModelEvent[] {
    const isNews = this.#route?.reason !== route.reason;
    this.#route = route;
    return isNews ? [{ type: 'route', ...route }] : [];
  }

  /** Readies an event of the reply in progress: offsets move to the whole text, and no warning is given twice. */
  pass(event: ModelEvent): ModelEvent[] {
    if (event.type === 'citation') return [{ ...event, ...this.#shift(event) }];
    if (event.type === 'text') return [...this.#breakBefore(event.text), event];
    if (event.type !== 'warning' || event.code === 'retry') return [event];
    if (this.#warned.has(event.message)) return [];
    this.#warned.add(event.message);
    return [event];
  }

  /** Keeps the next text that is passed from running into the text so far. */
  endStep(): void {
    this.#owesBreak = /\S/.test(this.text.slice(-1));
  }

  add(reply: Reply, message: Message): void {
    this.messages.push(message);
    this.citations.push(...reply.citations.map((citation) => this.#shift(citation)));
    this.sources.push(...reply.sources);
    this.text += reply.text;
    for (const name of ['inputTokens', 'outputTokens', 'searches'] as const) this.usage[name] += reply.usage[name];
    this.#vendorSearched ||= reply.usage.searches > 0;
    this.#searchSuggestions = reply.searchSuggestions ?? this.#searchSuggestions;
  }

  done(route: Route, stop: StopReason): DoneEvent {
    const sources = distinctSources(this.sources);
    return {
      type: 'done',
      text: this.text,
      sources,
      citations: this.citations,
      route,
      usage: this.usage,
      grounded: this.#vendorSearched || sources.length > 0,
      stop,
      ...(this.#searchSuggestions && { searchSuggestions: this.#searchSuggestions }),
      messages: this.messages,
    };
  }

  #breakBefore(next: string): ModelEvent[] {
    const isNeeded = this.#owesBreak && /^\S/.test(next);
    this.#owesBreak = false;
    if (!isNeeded) return [];
    this.text += '\n\n';
    return [{ type: 'text', text: '\n\n' }];
  }

  #shift({ url, start, end }: Citation): Citation {
    return { url, start: start + this.text.length, end: end + this.text.length };
  }
}
