// Elements in which `<` starts no tag.

const END_TAGS = new Map([
  ...['iframe', 'noembed', 'noframes', 'script', 'style', 'textarea', 'xmp'].map(
    (name) => [name, new RegExp(`</${name}[\\s/>]`, 'gi')] as const,
  ),
  ['title', /<\/title[\s/>]|<\/head>|<body[\s>]/gi],
  ['plaintext', /$/g],
]);
/** What changes the state of a script's text, by the HTML standard. */
const SCRIPT_MARKS = /<!--|-->|<\/?script[\s/>]/gi;

/** Where the text of such an element ends. For any other element, that is its `start`. */
export function endOfRawText(html: string, name: string, start: number): number {
  const endTag = END_TAGS.get(name);
  if (!endTag) return start;
  endTag.lastIndex = start;
  const end = endTag.exec(html)?.index ?? html.length;
  return name === 'script' && html.slice(start, end).includes('<!--') ? endOfScript(html, start) : end;
}

/** Old pages wrap a script in a comment. There it may write out another script, whose end tag is not its own. */
function endOfScript(html: string, start: number): number {
  let state: 'plain' | 'comment' | 'nested' = 'plain';
  SCRIPT_MARKS.lastIndex = start;
  for (let match = SCRIPT_MARKS.exec(html); match; match = SCRIPT_MARKS.exec(html)) {
    const [mark] = match;
    if (mark === '-->') state = 'plain';
    else if (mark === '<!--') {
      if (state === 'plain') state = 'comment';
      // The same dashes may close it.
      SCRIPT_MARKS.lastIndex -= 2;
    } else if (mark[1] !== '/') state = state === 'plain' ? state : 'nested';
    else if (state === 'nested') state = 'comment';
    else return match.index;
  }
  return html.length;
}
