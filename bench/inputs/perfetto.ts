import { functions, RANKS, writeRun } from './halo-run';

function varint(value) {
  const bytes = [];
  if (typeof value === 'bigint') for (; value > 127n; value >>= 7n) bytes.push(Number(value & 127n) | 128);
  else for (; value > 127; value = Math.floor(value / 128)) bytes.push((value % 128) | 128);
  return [...bytes, Number(value)];
}

const withLength = (field, bytes) => [...varint(field * 8 + 2), ...varint(bytes.length), ...bytes];

/** Protobuf from `{ field: value }`. A value is a number, a string, bytes, a message, `{ fixed }` or a list of these. */
function encode(message) {
  return Object.entries(message).flatMap(([field, values]) =>
    [values].flat().flatMap((value) => {
      if (typeof value === 'string' || value instanceof Uint8Array) return withLength(field, Buffer.from(value));
      if (typeof value !== 'object') return [...varint(field * 8), ...varint(value)];
      if (!value.fixed) return withLength(field, encode(value));
      return [...varint(field * 8 + 1), ...new Uint8Array(BigUint64Array.of(BigInt(value.fixed)).buffer)];
    }),
  );
}

export const encodePackets = (packets) => Buffer.from(encode({ 1: packets }));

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
