import type { FeatureTable } from './feature-table.js';

/**
 * Boosted decision trees, all complete and of one depth. A tree lists its splits level by level, and a value above a
 * split's threshold goes to the second child.
 */
export interface ForestData {
  depth: number;
  /** For each tree: the column of each split, then its threshold, then each leaf's log-odds. */
  trees: [columns: number[], thresholds: number[], leaves: number[]][];
}

/** Log-odds beyond which the remaining trees would not change the choice. Most blocks get there early. */
const SETTLED = 3.5;

export class Forest {
  private readonly depth: number;
  private readonly columns: Uint8Array;
  private readonly thresholds: Float32Array;
  private readonly leaves: Float32Array;

  constructor({ depth, trees }: ForestData) {
    this.depth = depth;
    // With a blank in front, splits count from 1, and the children of `n` are `2n` and `2n + 1`.
    this.columns = Uint8Array.from(trees.flatMap(([columns]) => [0, ...columns]));
    this.thresholds = Float32Array.from(trees.flatMap(([, thresholds]) => [0, ...thresholds]));
    this.leaves = Float32Array.from(trees.flatMap(([, , leaves]) => leaves));
  }

  /** The chance, from 0 to 1, that the block in `row` is main content. */
  predict({ values, width }: FeatureTable, row: number): number {
    const { depth, columns, thresholds, leaves } = this;
    const stride = 1 << depth;
    const start = row * width;
    let logOdds = 0;
    // Each step waits for the last, so walking two trees side by side is nearly twice as fast. Their number is even.
    for (let left = 0; left < leaves.length && Math.abs(logOdds) < SETTLED; left += 2 * stride) {
      const right = left + stride;
      let a = 1;
      let b = 1;
      for (let level = 0; level < depth; level++) {
        a = 2 * a + +((values[start + (columns[left + a] as number)] as number) > (thresholds[left + a] as number));
        b = 2 * b + +((values[start + (columns[right + b] as number)] as number) > (thresholds[right + b] as number));
      }
      logOdds += (leaves[left + a - stride] as number) + (leaves[right + b - stride] as number);
    }
    return 1 / (1 + Math.exp(-logOdds));
  }
}
