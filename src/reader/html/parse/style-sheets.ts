import type { Node } from './tree.js';

/** Larger sheets are a site's whole design, whose rules depend on states that only a browser can follow. */
const LONGEST_SHEETS = 20_000;
const SIMPLE_SELECTOR = /^[.#][\w-]+$/;
const NAMES = /[.#][\w-]+/g;

export const COLLAPSED_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))/i;

/** The `.class` and `#id` selectors that the page's own style sheets always hide. */
export function hiddenSelectors(resources: Node[]): Set<string> {
  const sheets = resources.filter((node) => node.tag.name === 'style');
  const hidden = new Set<string>();
  if (sheets.reduce((sum, { text }) => sum + text.length, 0) > LONGEST_SHEETS) return hidden;
  const conditional: string[] = [];
  for (const sheet of sheets) {
    let depth = sheet.attribute('media') === 'print' || sheet.parent?.tag.name === 'noscript' ? 1 : 0;
    for (const rule of sheet.text.split('}')) {
      const parts = rule.split('{');
      depth += parts.length - 2;
      const [selectors = '', declarations = ''] = parts.slice(-2);
      if (!declarations.includes('display') && !declarations.includes('visibility')) continue;
      if (depth > 0 || !COLLAPSED_STYLE.test(declarations)) conditional.push(selectors);
      else
        for (const selector of selectors.split(/,|\*\//))
          if (SIMPLE_SELECTOR.test(selector.trim())) hidden.add(selector.trim());
    }
  }
  if (hidden.size > 0) for (const [name] of conditional.join(' ').matchAll(NAMES)) hidden.delete(name);
  return hidden;
}

export function matchesAny(node: Node, selectors: Set<string>): boolean {
  return selectors.has(`#${node.id}`) || node.className.split(' ').some((name) => selectors.has(`.${name}`));
}
