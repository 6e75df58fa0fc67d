import { NONE } from '../../trace/definitions';
import { viewOf } from '../bytes/batches';
import { type Files, textOf } from '../format';
import type { Element } from './anchor';
import type { Members } from './members';

export interface Metric {
  isInclusive: boolean;
  /** By node of the call tree: its row in `values`, or NONE if it is zero everywhere. */
  rowOfNode: Int32Array;
  /** A row has a value for each location. */
  values: Float64Array;
}

type Read = (view: DataView, at: number, isLittle: boolean) => number;
const double: Read = (view, at, isLittle) => view.getFloat64(at, isLittle);
const signed: Read = (view, at, isLittle) => Number(view.getBigInt64(at, isLittle));

/** The types whose values can be added up. */
const types = new Map<string | undefined, [bytes: number, read: Read]>([
  ['DOUBLE', [8, double]],
  ['FLOAT', [8, double]],
  ['INTEGER', [8, signed]],
  ['INT64', [8, signed]],
  ['UINT64', [8, signed]],
  ['INT32', [4, (view, at, isLittle) => view.getInt32(at, isLittle)]],
  ['UINT32', [4, (view, at, isLittle) => view.getUint32(at, isLittle)]],
  ['INT16', [2, (view, at, isLittle) => view.getInt16(at, isLittle)]],
  ['UINT16', [2, (view, at, isLittle) => view.getUint16(at, isLittle)]],
  ['INT8', [1, (view, at) => view.getInt8(at)]],
  ['UINT8', [1, (view, at) => view.getUint8(at)]],
]);

export const isAdditive = ({ fields }: Element): boolean =>
  types.has(fields.dtype) && /^((IN|EX)CLUSIVE)?$/.test(fields.type ?? '');

/** Inclusive metrics number the nodes like this: a root, then the children of each node of its tree, depth first. */
export function inclusiveOrder(parents: Int32Array): Int32Array {
  const groupOf = (node: number) => (parents[node] === NONE ? node - 0.5 : parents[node]);
  return Int32Array.from(parents.keys()).sort((one, other) => groupOf(one) - groupOf(other) || one - other);
}

/** The values after the data file's header. `size` is what they should come to. */
function valuesIn(data: Uint8Array, size: number, isLittle: boolean, files: Files): Uint8Array | null {
  if (textOf(data.subarray(0, 10)) === 'CUBEX.DATA') return data.subarray(10);
  if (textOf(data.subarray(0, 11)) !== 'ZCUBEX.DATA' || data.length < 19) return null;
  const view = viewOf(data);
  const count = signed(view, 11, isLittle);
  let position = 19 + 24 * count;
  if (count < 0 || position > data.length) return null;
  const values = new Uint8Array(size);
  for (let part = 0, filled = 0; part < count; part++) {
    const packed = signed(view, 19 + 24 * part + 16, isLittle);
    if (packed === 0) continue;
    const bytes = files.inflate(data.subarray(position, position + packed));
    if (!bytes || filled + bytes.length > size) return null;
    values.set(bytes, filled);
    filled += bytes.length;
    position += packed;
  }
  return values;
}

export interface Shape {
  locations: number;
  inclusiveOrder: Int32Array;
  /** Checks the number of values against the limit, before they are allocated. */
  reserve(count: number): void;
}

/** Null if its files are damaged. A metric without files is zero everywhere. */
export function readMetric({ fields }: Element, members: Members, shape: Shape, files: Files): Metric | null {
  const nodes = shape.inclusiveOrder.length;
  const metric = {
    isInclusive: fields.type === 'INCLUSIVE',
    rowOfNode: new Int32Array(0),
    values: new Float64Array(0),
  };
  const [index, data] = [members.read(`${fields.id}.index`), members.read(`${fields.id}.data`)];
  if (!index && !data) return metric;
  if (!index || !data || index.length < 18 || textOf(index.subarray(0, 11)) !== 'CUBEX.INDEX') return null;
  const positions = viewOf(index);
  const isLittle = index[11] === 1;
  const isSparse = index[17] !== 0;
  const rows = !isSparse ? nodes : index.length < 22 ? Infinity : positions.getUint32(18, isLittle);
  if (isSparse && 22 + 4 * rows > index.length) return null;
  const count = rows * shape.locations;
  shape.reserve(count + nodes);
  const [width, read] = types.get(fields.dtype) as [number, Read];
  const bytes = valuesIn(data, count * width, isLittle, files);
  if (!bytes || bytes.length < count * width) return null;

  const rowOfNode = new Int32Array(nodes).fill(NONE);
  for (let row = 0; row < rows; row++) {
    const position = isSparse ? positions.getUint32(22 + 4 * row, isLittle) : row;
    if (position >= nodes) return null;
    rowOfNode[metric.isInclusive ? shape.inclusiveOrder[position] : position] = row;
  }
  const view = viewOf(bytes);
  const values = new Float64Array(count).map((_, at) => read(view, at * width, isLittle));
  return values.every((value) => Math.abs(value) < 1e30) ? { ...metric, rowOfNode, values } : null;
}

/** One location's values by node, without those of the callees. Counters can come out negative, and count as 0. */
export function exclusiveValues(metric: Metric, parents: Int32Array, column: number, columns: number): Float64Array {
  const exclusive = new Float64Array(parents.length);
  metric.rowOfNode.forEach((row, node) => {
    if (row === NONE) return;
    const value = metric.values[row * columns + column];
    exclusive[node] += value;
    if (metric.isInclusive && parents[node] !== NONE) exclusive[parents[node]] -= value;
  });
  return exclusive.map((value) => Math.max(0, value));
}
