import { InputError } from '../../input-error';
import { NONE } from '../../trace/definitions';
import { limits } from '../../trace/limits';
import { type ByteWindow, withWindow } from '../bytes/byte-window';
import { baseName, type Format, recogniseByHead, unpackedSize } from '../format';
import { Draft } from '../sorting/draft';
import { finishDraft, type SortedPlan } from '../sorting/finish-draft';
import { sortedReader } from '../sorting/sorted-reader';
import { Packets } from './packets';
import { Wire } from './wire';

/** The key before each packet. */
const PACKET = 0x0a;
/** Arguments outnumber events many times over, so only traces up to this size keep them. */
const ARGUMENT_BYTES = 30e6;
/** After damage, reading goes on where this many short, well-formed packets follow each other. */
const PROOF_PACKETS = 3;
const PROOF_BYTES = 4096;

/** Moves to the content of the packet at `at`, and returns its end. That is NONE if no packet starts there. */
function openPacket(wire: Wire, at: number): number {
  if (wire.bytes[at] !== PACKET) return NONE;
  wire.at = at + 1;
  wire.readVarint();
  return wire.high === 0 && wire.low >= 0 && wire.low <= limits['bytes in one record'] ? wire.at + wire.low : NONE;
}

function startsPackets(wire: Wire, at: number, end: number): boolean {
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

async function readFile(window: ByteWindow, packets: Packets, draft: Draft, file: string): Promise<void> {
  const wire = new Wire();
  let lostAt: number | null = null;
  const readWindow = () => {
    const { end, isLast } = window;
    [wire.bytes, wire.view] = [window.bytes, window.view];
    while (window.at < end) {
      const { at } = window;
      if (lostAt !== null) {
        if (end - at < PROOF_BYTES && !isLast) return;
        if (!startsPackets(wire, at, Math.min(end, at + PROOF_BYTES))) {
          window.at++;
          continue;
        }
        draft.defect('damagedRecord', `byte ${lostAt} of ${file}`);
        lostAt = null;
      }
      const next = openPacket(wire, at);
      if (next >= end && !isLast) return;
      // A damaged length would swallow the packets that follow, so the next key must confirm it.
      if ((next === end || (next !== NONE && next < end && wire.bytes[next] === PACKET)) && packets.read(wire, next))
        window.at = next;
      else {
        lostAt = window.offset + at;
        window.at++;
      }
    }
  };
  while (await window.more()) readWindow();
  readWindow();
  if (lostAt !== null || window.isCut)
    draft.defect('truncatedFile', `byte ${lostAt ?? window.offset + window.end} of ${file}`);
}

export const perfetto: Format<SortedPlan> = {
  name: 'Perfetto',

  recognise: recogniseByHead((head) => {
    const wire = Object.assign(new Wire(), { bytes: head, view: new DataView(head.buffer, head.byteOffset) });
    return startsPackets(wire, 0, head.length);
  }),

  async prepare({ path }, preparation) {
    const { files, progress } = preparation;
    const draft = new Draft(perfetto.name, preparation);
    const file = { name: baseName(path), size: files.status(path)?.size ?? 0 };
    const packets = new Packets(draft, files, file, unpackedSize(files, path) <= ARGUMENT_BYTES);
    await withWindow(files, path, progress, (window) => readFile(window, packets, draft, file.name));
    if (draft.events === 0 && Object.keys(draft.defects).length === 0)
      throw new InputError(
        `${path} holds no track events, which are all that can be shown; record it with the track_event data source.`,
      );
    packets.finish();
    return finishDraft(draft, path);
  },

  reader: sortedReader,
};
