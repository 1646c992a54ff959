import { stripControls } from '../../core/text.js';

/** What pdf.js gives for a run of text. */
export interface TextRun {
  str: string;
  hasEOL: boolean;
  /** The matrix that places the run: its last number is the height of the baseline on the page. */
  transform: number[];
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
  const lines = toLines(runs);
  const steps = lines.map((line, index) => ((lines[index - 1]?.baseline ?? 0) - line.baseline) / (line.height || 1));
  const spacings = steps.filter((step) => step >= TIGHTEST_SPACING && step <= WIDEST_SPACING).sort((a, b) => a - b);
  const usual = spacings.length < FEWEST_SAMPLES ? COMMON_SPACING : (spacings[spacings.length >> 2] as number);
  const texts = lines.map(({ text }, index) => {
    const startsParagraph = Math.abs(steps[index] as number) > usual * PARAGRAPH_STEP;
    return (startsParagraph ? '\n' : '') + text.trim().replace(DOT_LEADER, '… ');
  });
  return stripControls(texts.join('\n')).trim();
}
