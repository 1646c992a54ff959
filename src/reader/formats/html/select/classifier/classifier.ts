import type { Survey } from '../survey.js';
import { FeatureTable, Forest, type ForestData } from './forest.js';
import { writeLayoutFeatures } from './layout-features.js';
import { Lexicon, type Lexicons, type WordList, writeLexiconFeatures } from './lexicon-features.js';

/** What the trainer writes. */
export interface Weights {
  /** The names of the columns that the trees read, in two groups. */
  features: { layout: string[]; lexicon: string[] };
  lexicons: Record<keyof Lexicons, WordList>;
  forest: ForestData;
}

export function readLexicons({ markup, text, heading }: Weights['lexicons']): Lexicons {
  return { markup: new Lexicon(markup), text: new Lexicon(text), heading: new Lexicon(heading) };
}

const USUAL_BLOCKS = 1000;

export class Classifier {
  private readonly features: Weights['features'];
  private readonly lexicons: Lexicons;
  private readonly forest: Forest;
  /** Used again for each page that fits, since fresh memory costs more than filling it. */
  private readonly table: FeatureTable;

  constructor({ features, lexicons, forest }: Weights) {
    this.features = features;
    this.lexicons = readLexicons(lexicons);
    this.forest = new Forest(forest);
    this.table = new FeatureTable(USUAL_BLOCKS, features.layout.length + features.lexicon.length);
  }

  /** For each block, the chance that it is main content. Those that are `sure` are not judged. */
  classify(survey: Survey, sure: Uint8Array): Float32Array {
    const chances = Float32Array.from(sure);
    const rows = sure.reduce((count, flag) => count - flag, sure.length);
    const table = rows <= USUAL_BLOCKS ? this.table : new FeatureTable(rows, this.table.width);
    writeLayoutFeatures(table, 0, survey, sure);
    writeLexiconFeatures(table, this.features.layout.length, survey, this.lexicons, sure);
    for (let index = 0, row = 0; index < chances.length; index++)
      if (!sure[index]) chances[index] = this.forest.predict(table, row++);
    return chances;
  }
}
