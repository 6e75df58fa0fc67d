import { NONE } from '../../trace/definitions';
import { limits } from '../../trace/limits';
import { Wire } from '../bytes/wire';
import { USUAL_BATCH_BYTES } from '../format';
import { Bit, ROW_WORDS, Row, readPacket } from './packet-rows';

/** The key before each packet. */
const PACKET = 0x0a;
/** After damage, reading goes on where this many short, well-formed packets follow each other. */
const PROOF_PACKETS = 3;
const PROOF_BYTES = 4096;
const BATCH_BYTES = USUAL_BATCH_BYTES / 2;
const [DEFLATED, ZSTD] = [50, 133];

export interface Place {
  /** Where in the file the batch's bytes lie, or else the compressed packet that they come from. */
  offset: number;
  isUnpacked: boolean;
  /** The positions in the file of damage that was skipped. */
  damaged: number[];
}

export const positionIn = ({ offset, isUnpacked }: Place, at: number): number => (isUnpacked ? offset : offset + at);

/** Moves to the content of the packet at `at`, and returns its end. That is NONE if no packet starts there. */
function openPacket(wire: Wire, at: number): number {
  if (wire.bytes[at] !== PACKET) return NONE;
  const short = wire.bytes[at + 1];
  if (short < 128) {
    wire.at = at + 2;
    return at + 2 + short;
  }
  wire.at = at + 1;
  wire.readVarint();
  return wire.high === 0 && wire.low >= 0 && wire.low <= limits['bytes in one record'] ? wire.at + wire.low : NONE;
}

export function startsPackets(wire: Wire, at: number, end: number): boolean {
  for (let packet = 0; packet < PROOF_PACKETS && at < end; packet++) {
    at = openPacket(wire, at);
    if (at === NONE || at === wire.at) return false;
    if (at > end) return packet > 0;
    wire.isDamaged = false;
    while (wire.next(at));
    if (wire.isDamaged) return false;
  }
  return true;
}

/** Finds the packets in some bytes, and its way back after damage. */
export class PacketFinder {
  private readonly wire = new Wire();
  /** The first byte that `find` left, and whether it could go on from there without more bytes. */
  at = 0;
  isPaused = false;
  /** Where the damage began, while the next whole packet is being sought. */
  lostAt: number | null = null;
  /** What the packet before `at` holds, if it is a compressed one. */
  compressed: { bytes: Uint8Array; offset: number } | null = null;

  /** Fills `rows` from `bytes[at]` on, up to the first compressed packet. Returns how many words. */
  find(bytes: Uint8Array, at: number, isLast: boolean, rows: Int32Array, place: Place): number {
    const wire = this.wire.over(bytes);
    const end = bytes.length;
    let used = 0;
    this.compressed = null;
    this.isPaused = false;
    while (at < end) {
      this.isPaused = used === rows.length || at > BATCH_BYTES || this.compressed !== null;
      if (this.isPaused) break;
      if (this.lostAt !== null) {
        if (end - at < PROOF_BYTES && !isLast) break;
        if (!startsPackets(wire, at, Math.min(end, at + PROOF_BYTES))) {
          at++;
          continue;
        }
        place.damaged.push(this.lostAt);
        this.lostAt = null;
      }
      const next = openPacket(wire, at);
      if (next >= end && !isLast) break;
      // A damaged length would swallow the packets that follow, so the next key must confirm it.
      const isConfirmed = next === end || (next !== NONE && next < end && wire.bytes[next] === PACKET);
      if (!isConfirmed || !readPacket(wire, next, rows, used)) {
        this.lostAt = positionIn(place, at++);
        continue;
      }
      if (rows[used + Row.bits] & Bit.state) this.noteCompressed(rows[used + Row.from], next, positionIn(place, at));
      used += ROW_WORDS;
      at = next;
    }
    this.at = at;
    return used;
  }

  private noteCompressed(from: number, end: number, offset: number): void {
    const { wire } = this;
    wire.at = from;
    for (let field = wire.next(end); field; field = wire.next(end))
      if ((field === DEFLATED || field === ZSTD) && wire.hasLength)
        this.compressed = { bytes: wire.bytes.subarray(wire.from, wire.at), offset };
  }
}
