// Gradient-boosted trees for the logistic loss, grown on histograms.

const BINS = 32;
/** No value is above it, so a split that has nothing to gain sends every row one way. */
const NEVER = 1e9;

/** `rows` are `{ values, start, label, weight }`, with a row's features at `values[start…]`. */
export function trainForest(rows, width, settings) {
  const random = seededRandom(1);
  const edges = Array.from({ length: width }, (_, column) => binEdges(rows, column));
  const bins = binRows(rows, edges);
  const labels = Float32Array.from(rows, (row) => row.label);
  const weights = Float32Array.from(rows, (row) => row.weight);
  const logOdds = new Float32Array(rows.length);
  const trees = [];
  for (let round = 0; round < settings.trees; round++) {
    const sample = sampleGradients(labels, weights, logOdds, settings.rowsPerTree, random);
    const columns = Int32Array.from([...edges.keys()].filter(() => random() < settings.columnShare));
    const tree = new TreeGrower(bins, width, columns, sample, settings).grow();
    for (let row = 0; row < rows.length; row++) {
      let node = 1;
      while (node < tree.leaves.length)
        node = 2 * node + Number(bins[row * width + tree.columns[node]] > tree.bins[node]);
      logOdds[row] += tree.leaves[node - tree.leaves.length];
    }
    const thresholds = tree.columns.map((column, node) => edges[column][tree.bins[node]] ?? NEVER);
    trees.push([tree.columns.slice(1), thresholds.slice(1), tree.leaves]);
  }
  return { depth: settings.depth, trees };
}

function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Thresholds at the weighted quantiles, rounded so that they print short. */
function binEdges(rows, column) {
  const step = Math.ceil(rows.length / 8000);
  const sample = [];
  for (let index = 0; index < rows.length; index += step) {
    const { values, start, weight } = rows[index];
    sample.push([values[start + column], Math.sqrt(weight)]);
  }
  sample.sort(([a], [b]) => a - b);
  const perBin = sample.reduce((sum, [, weight]) => sum + weight, 0) / (BINS - 2);
  const edges = new Set();
  let filled = perBin;
  for (const [value, weight] of sample) {
    filled += weight;
    if (filled < perBin) continue;
    edges.add(Number(value.toPrecision(Math.abs(value) > 0.9 && Math.abs(value) < 1 ? 3 : 2)));
    filled -= perBin;
  }
  return [...edges].slice(0, BINS - 1);
}

function binRows(rows, edges) {
  const width = edges.length;
  const bins = new Uint8Array(rows.length * width);
  const padded = new Float32Array(width * BINS).fill(Number.POSITIVE_INFINITY);
  for (const [column, thresholds] of edges.entries()) padded.set(thresholds, column * BINS);
  for (const [row, { values, start }] of rows.entries()) {
    for (let column = 0; column < width; column++) {
      const value = values[start + column];
      let bin = 0;
      for (let step = BINS / 2; step > 0; step >>= 1)
        bin += step * Number(value > padded[column * BINS + bin + step - 1]);
      bins[row * width + column] = bin;
    }
  }
  return bins;
}

/** Draws rows in proportion to how much they can still teach, and scales them so that sums stay unbiased. */
function sampleGradients(labels, weights, logOdds, count, random) {
  const gradients = new Float32Array(labels.length);
  const hessians = new Float32Array(labels.length);
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    const chance = 1 / (1 + Math.exp(-logOdds[row]));
    gradients[row] = weights[row] * (chance - labels[row]);
    hessians[row] = weights[row] * chance * (1 - chance);
    total += Math.abs(gradients[row]) + hessians[row];
  }
  const rows = [];
  for (let row = 0; row < labels.length; row++) {
    const odds = Math.min(1, ((Math.abs(gradients[row]) + hessians[row]) * count) / total);
    if (random() >= odds) continue;
    gradients[row] /= odds;
    hessians[row] /= odds;
    rows.push(row);
  }
  return { rows, gradients, hessians };
}

class TreeGrower {
  constructor(bins, width, columns, sample, settings) {
    Object.assign(this, { bins, width, columns, sample, settings });
    const leaves = 2 ** settings.depth;
    this.tree = { columns: Array(leaves).fill(0), bins: Array(leaves).fill(BINS), leaves: Array(leaves).fill(0) };
  }

  grow() {
    this.split(1, this.sample.rows, this.histogramOf(this.sample.rows));
    return this.tree;
  }

  split(node, rows, histogram) {
    const { tree, settings, bins, width } = this;
    let gradient = 0;
    let hessian = 0;
    for (const row of rows) {
      gradient += this.sample.gradients[row];
      hessian += this.sample.hessians[row];
    }
    if (node >= tree.leaves.length) {
      tree.leaves[node - tree.leaves.length] =
        Number(((-settings.rate * gradient) / (hessian + settings.damping)).toFixed(3)) || 0;
      return;
    }
    const best = this.bestSplit(histogram, gradient, hessian);
    if (!best) return this.split(2 * node, rows, histogram);
    tree.columns[node] = best.column;
    tree.bins[node] = best.bin;
    const sides = [[], []];
    for (const row of rows) sides[Number(bins[row * width + best.column] > best.bin)].push(row);
    const smaller = Number(sides[1].length < sides[0].length);
    const part = 2 * node < tree.leaves.length ? this.histogramOf(sides[smaller]) : [];
    for (let index = 0; index < part.length; index++) histogram[index] -= part[index];
    this.split(2 * node + smaller, sides[smaller], part);
    this.split(2 * node + 1 - smaller, sides[1 - smaller], histogram);
  }

  histogramOf(rows) {
    const { bins, width, columns } = this;
    const histogram = new Float64Array(columns.length * BINS * 2);
    for (const row of rows) {
      const gradient = this.sample.gradients[row];
      const hessian = this.sample.hessians[row];
      for (let index = 0; index < columns.length; index++) {
        const slot = (index * BINS + bins[row * width + columns[index]]) * 2;
        histogram[slot] += gradient;
        histogram[slot + 1] += hessian;
      }
    }
    return histogram;
  }

  bestSplit(histogram, gradient, hessian) {
    const { damping, leastLeaf } = this.settings;
    let best;
    let bestGain = gradient ** 2 / (hessian + damping) + 1e-3;
    for (const [index, column] of this.columns.entries()) {
      let leftGradient = 0;
      let leftHessian = 0;
      for (let bin = 0; bin < BINS - 1; bin++) {
        leftGradient += histogram[(index * BINS + bin) * 2];
        leftHessian += histogram[(index * BINS + bin) * 2 + 1];
        if (leftHessian < leastLeaf || hessian - leftHessian < leastLeaf) continue;
        const gain =
          leftGradient ** 2 / (leftHessian + damping) +
          (gradient - leftGradient) ** 2 / (hessian - leftHessian + damping);
        if (gain > bestGain) [best, bestGain] = [{ column, bin }, gain];
      }
    }
    return best;
  }
}
