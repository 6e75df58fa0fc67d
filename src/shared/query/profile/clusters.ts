/** Rows that differ by less than this share of the largest row's total are alike. */
const TOLERANCE = 0.02;

/**
 * Groups the rows of a matrix into at most `most` clusters, each a list of rows that begins with its centre. The row
 * farthest from all centres becomes the next one. Unlike k-means, that never averages a lone outlier away.
 */
export function clusterRows(values: Float64Array, count: number, most: number): number[][] {
  const width = values.length / count;
  let largest = 0;
  for (let row = 0; row < count; row++) {
    let total = 0;
    for (let at = row * width; at < (row + 1) * width; at++) total += values[at];
    largest = Math.max(largest, total);
  }

  const centres: number[] = [];
  const nearest = new Int32Array(count);
  const distances = new Float64Array(count).fill(Infinity);
  for (let centre = 0; centres.length < most && distances[centre] > TOLERANCE * largest; ) {
    let farthest = 0;
    for (let row = 0; row < count; row++) {
      let distance = 0;
      for (let at = 0; at < width; at++) distance += Math.abs(values[row * width + at] - values[centre * width + at]);
      if (distance < distances[row]) {
        distances[row] = distance;
        nearest[row] = centres.length;
      }
      if (distances[row] > distances[farthest]) farthest = row;
    }
    centres.push(centre);
    centre = farthest;
  }
  const clusters = centres.map((centre) => [centre]);
  for (let row = 0; row < count; row++) if (row !== centres[nearest[row]]) clusters[nearest[row]].push(row);
  return clusters;
}
