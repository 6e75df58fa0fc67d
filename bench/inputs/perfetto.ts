import { functions, RANKS, writeRun } from './halo-run';

let out = Buffer.alloc(1 << 16);
let at = 0;

function varint(value) {
  if (typeof value === 'bigint') for (; value > 127n; value >>= 7n) out[at++] = Number(value & 127n) | 128;
  else for (; value > 127; value = Math.floor(value / 128)) out[at++] = (value & 127) | 128;
  out[at++] = Number(value);
}

function makeRoom(bytes) {
  if (at + bytes > out.length) out = Buffer.concat([out], 2 * (at + bytes));
}

/** Its length is known only afterwards, so a long value moves to make room for it. */
function withLength(value) {
  const from = ++at;
  if (typeof value === 'string' || value instanceof Uint8Array) {
    const bytes = Buffer.from(value);
    makeRoom(bytes.length);
    at += bytes.copy(out, at);
  } else for (const field in value) encode(Number(field), value[field]);
  const length = at - from;
  if (length > 127) {
    makeRoom(4);
    out.copyWithin(from + Math.floor(Math.log2(length) / 7), from, at);
  }
  at = from - 1;
  varint(length);
  at += length;
}

/** A value is a number, a string, bytes, a message of `{ field: value }`, `{ fixed }` or a list of these. */
function encode(field, value) {
  makeRoom(16);
  if (Array.isArray(value)) for (const each of value) encode(field, each);
  else if (typeof value === 'number' || typeof value === 'bigint') {
    varint(field * 8);
    varint(value);
  } else if (typeof value === 'object' && 'fixed' in value) {
    varint(field * 8 + 1);
    at = out.writeBigUInt64LE(BigInt(value.fixed), at);
  } else if (value !== undefined) {
    varint(field * 8 + 2);
    withLength(value);
  }
}

export function encodePackets(packets) {
  at = 0;
  encode(1, packets);
  return Buffer.from(out.subarray(0, at));
}

const BOOTED = 86_400e9;
const names = [...functions, 'MPI_Send', 'MPI_Recv'];
const nameIds = new Map(names.map((name, index) => [name, index + 1]));
const uuidOf = (rank) => 2 ** 50 + rank * 7919;

function packetsOf({ rank, iteration, kernels, send, receive, message }) {
  const event = (time, fields) => ({ 8: BOOTED + time, 10: rank + 1, 11: { 11: uuidOf(rank), ...fields }, 13: 2 });
  const call = ({ name, start, end }, starts?, ends?) => [
    event(start, { 9: 1, 10: nameIds.get(name), 4: { 1: 1, 4: iteration }, ...starts }),
    event(end, { 9: 2, ...ends }),
  ];
  const received = message - rank + ((rank + RANKS - 1) % RANKS);
  return [
    ...kernels.flatMap((kernel) => call(kernel)),
    ...call(send, { 47: { fixed: message + 1 } }),
    ...call(receive, {}, { 48: { fixed: received + 1 } }),
  ];
}

export const writePerfetto = (path, bytes, seed) =>
  writeRun(path, bytes, seed, {
    head: () =>
      encodePackets(
        Array.from({ length: RANKS }, (_, rank) => ({
          10: rank + 1,
          12: { 2: names.map((name) => ({ 1: nameIds.get(name), 2: name })), 3: { 1: 1, 2: 'iteration' } },
          13: 1,
          60: { 1: uuidOf(rank), 4: { 1: rank + 1, 2: rank + 1 } },
        })),
      ),
    render: (ranks) => encodePackets(ranks.flatMap(packetsOf)),
  });
