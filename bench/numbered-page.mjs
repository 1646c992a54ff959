const PAGE_BYTES = 100_000;
const MENU = Array.from({ length: 60 }, (_, index) => `<li><a href="/topic/${index}">Topic ${index}</a></li>`).join('');

/** A 100 kB article with a menu, in which every section names the page's number. Its dashes make it a two-byte string. */
export function numberedPage(number) {
  let body = '';
  for (let part = 0; body.length < PAGE_BYTES - 2 * MENU.length; part++) {
    const sentence = `Log ${number}, part ${part}: the <em>harbour</em> master – checks each <a href="/berth/${part}">berth</a> twice a day. `;
    body += `<section class="entry"><h2>Part ${part}</h2><p>${sentence.repeat(6)}</p></section>`;
  }
  return `<!doctype html><title>Log ${number}</title><nav><ul>${MENU}</ul></nav><main><h1>Log ${number}</h1>${body}</main><footer><ul>${MENU}</ul></footer>`;
}
