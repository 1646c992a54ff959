import { createParser } from 'eventsource-parser';

export interface ServerEvent {
  event?: string;
  data: string;
}

/** The events of a `text/event-stream` body, wherever its chunks happen to be split. */
export async function* readServerEvents(
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<ServerEvent> {
  const ready: ServerEvent[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => ready.push({ event, data }) });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* ready.splice(0);
  }
  // Some servers end without the blank line that completes the last event.
  parser.feed(`${decoder.decode()}\n\n`);
  yield* ready;
}
