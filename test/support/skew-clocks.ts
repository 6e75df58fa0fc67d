import { copyFileSync, linkSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Encoder } from '../../src/shared/convert/otf2/encoder';
import { AFTER_END_OF_FILE, CHUNK_HEADER_BYTES, END_OF_FILE } from '../../src/shared/formats/otf2/chunks';
import { seededRandom } from './random';

const CLOCK_OFFSET = 6;
const RANKS_PER_NODE = 48;
const PIECES = 32;

/** In nanoseconds, and as a share of the elapsed time. No line can take out the wobble. */
const SKEW = { offset: 20e6, drift: 20e-6, wobble: 3e3 };

/** What a node's clock is ahead by, at a share of a run of `length` ns. */
function errorOfNode(node, length) {
  const random = seededRandom(node + 1);
  const [offset, drift, phase] = [random() * SKEW.offset, random() * SKEW.drift, random()];
  return (share) => offset + drift * share * length + SKEW.wobble * (1 + Math.sin(2 * Math.PI * (share + phase)));
}

/** The definitions of a rank, which end with two clock offsets, with the error added to those. */
function withError(bytes: Buffer, errorAt, length) {
  let at = CHUNK_HEADER_BYTES;
  while (bytes[at] !== CLOCK_OFFSET)
    at += bytes[at + 1] === 0xff ? 10 + Number(bytes.readBigUInt64LE(at + 2)) : 2 + bytes[at + 1];
  const start = bytes.readBigUInt64LE(at + 2);
  const offset = bytes[at + 10] === 0 ? 0 : bytes.readUIntLE(at + 11, bytes[at + 10]);
  const out = new Encoder(new Uint8Array(32 * (PIECES + 2)));
  for (let piece = 0; piece <= PIECES; piece++) {
    const record = out.at;
    out.view.setBigUint64(record + 2, start + BigInt(Math.round((length * piece) / PIECES)), true);
    out.at += 10;
    out.number(offset + Math.round(errorAt(piece / PIECES))).double(0);
    out.bytes.set([CLOCK_OFFSET, out.at - record - 2], record);
  }
  out.u8(END_OF_FILE, AFTER_END_OF_FILE);
  return Buffer.concat([bytes.subarray(0, at), out.bytes.subarray(0, out.at)]);
}

/**
 * Makes a twin of a trace from `writeOtf2` in which each node has a wrong clock. It shares the files of the events, so
 * it takes no time and no room. Returns, by rank, the seconds that its clock is ahead on average.
 */
export function skewClocks(from, to) {
  const truth = JSON.parse(readFileSync(join(from, 'truth.json'), 'utf8'));
  const length = truth.seconds.duration * 1e9;
  mkdirSync(join(to, 'traces'), { recursive: true });
  for (const name of ['traces.otf2', 'traces.def']) copyFileSync(join(from, name), join(to, name));
  return Array.from({ length: truth.ranks }, (_, rank) => {
    const errorAt = errorOfNode(Math.floor(rank / RANKS_PER_NODE), length);
    const [events, definitions] = [`traces/${rank}.evt`, `traces/${rank}.def`];
    linkSync(join(from, events), join(to, events));
    writeFileSync(join(to, definitions), withError(readFileSync(join(from, definitions)), errorAt, length));
    return (errorAt(0) + errorAt(0.5) * 2 + errorAt(1)) / 4 / 1e9;
  });
}
