import { stripControls } from '../../core/text.js';

/** What pdf.js gives for a run of text. */
export interface TextRun {
  str: string;
  hasEOL: boolean;
  /** The matrix that places the run: its last two numbers are its left edge and the height of its baseline. */
  transform: number[];
  width: number;
  height: number;
}

interface Line {
  text: string;
  baseline: number;
  height: number;
}

/** A step this much wider than the page's usual line spacing starts a paragraph. */
const PARAGRAPH_STEP = 1.15;
/** The usual spacing is taken to be between these many font heights. */
const TIGHTEST_SPACING = 1.1;
const WIDEST_SPACING = 2.4;
/** A page with fewer lines than this has no usual spacing of its own. */
const FEWEST_SAMPLES = 6;
const COMMON_SPACING = 1.4;

/** The row of dots in a table of contents, which would cost a model a token each. */
const DOT_LEADER = /(?:\. ?){8,200}/g;

/** The accents that TeX prints as characters of their own, each with its combining form. */
const ACCENTS: Record<string, string> = {
  '`': '\u0300',
  '´': '\u0301',
  ˆ: '\u0302',
  '˜': '\u0303',
  '¯': '\u0304',
  '˘': '\u0306',
  '˙': '\u0307',
  '¨': '\u0308',
  '˚': '\u030a',
  '˝': '\u030b',
  ˇ: '\u030c',
  '¸': '\u0327',
};

/** Where a run steps back to print a letter under the accent before it, `M¨` and `oller` become `M` and `öller`. */
function joinAccents(runs: TextRun[]): TextRun[] {
  const joined = runs.map((run) => ({ ...run }));
  joined.forEach((run, index) => {
    const before = joined[index - 1];
    const mark = before && !before.hasEOL && ACCENTS[before.str.slice(-1)];
    if (!mark || !/^\p{L}/u.test(run.str)) return;
    const overlap = (before.transform[4] ?? 0) + before.width - (run.transform[4] ?? 0);
    if (overlap < run.height / 5) return;
    before.str = before.str.slice(0, -1);
    // An accented `i` is set without its dot.
    run.str = run.str.replace(/^./u, (letter) => (letter.replace('ı', 'i') + mark).normalize());
  });
  return joined;
}

function toLines(runs: TextRun[]): Line[] {
  const lines: Line[] = [];
  let line: Line = { text: '', baseline: 0, height: 0 };
  for (const { str, hasEOL, transform, height } of runs) {
    line.text += str;
    // The tallest run sets the baseline, so that a footnote mark does not.
    if (height > line.height) Object.assign(line, { height, baseline: transform[5] ?? 0 });
    if (!hasEOL) continue;
    lines.push(line);
    line = { text: '', baseline: 0, height: 0 };
  }
  return [...lines, line].filter(({ text }) => text.trim() !== '');
}

/** One page's text: its lines as they are set, with a blank line between paragraphs. */
export function pageText(runs: TextRun[]): string {
  const lines = toLines(joinAccents(runs));
  const steps = lines.map((line, index) => ((lines[index - 1]?.baseline ?? 0) - line.baseline) / (line.height || 1));
  const spacings = steps.filter((step) => step >= TIGHTEST_SPACING && step <= WIDEST_SPACING).sort((a, b) => a - b);
  const usual = spacings.length < FEWEST_SAMPLES ? COMMON_SPACING : (spacings[spacings.length >> 2] as number);
  const texts = lines.map(({ text }, index) => {
    const startsParagraph = Math.abs(steps[index] as number) > usual * PARAGRAPH_STEP;
    return (startsParagraph ? '\n' : '') + text.trim().replace(DOT_LEADER, '… ');
  });
  return stripControls(texts.join('\n')).trim();
}
