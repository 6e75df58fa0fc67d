import { ANNOTATION_LANE } from '../../trace/devices';
import type { DeviceEvents } from '../gpu/device-events';
import {
  addHostEvent,
  addStreamEvent,
  gpuOfPlane,
  plainXlaEvent,
  setXlaField,
  streamOfLine,
  type XlaEvent,
  xlaFields,
} from '../gpu/xla';
import { Kind, ownerOfAttribute } from '../sorting/records';
import { addAgain } from '../sorting/rewrite';
import type { Track } from '../sorting/unsorted-trace';
import type { Pid } from './rows';

/** Reads a track's slices again, with what their arguments say. */
function readAgain(events: DeviceEvents, track: Track, add: typeof addHostEvent): void {
  const { unsorted } = events;
  const { regions, attributeNames, strings } = unsorted.definitions;
  const records = unsorted.spool.take(track);
  const slices: XlaEvent[] = [];
  const byStart = new Map<string, XlaEvent>();
  for (let row = 0; row < records.length; row++) {
    if (records.kind(row) !== Kind.slice) continue;
    slices.push(plainXlaEvent(regions[records.a(row)].name, records.time(row), records.value(row)));
    byStart.set(`${records.time(row)} ${records.a(row)}`, slices[slices.length - 1]);
  }
  for (let row = 0; row < records.length; row++) {
    if (records.kind(row) === Kind.attribute) {
      const event = byStart.get(`${records.time(row)} ${ownerOfAttribute(records.c(row))}`);
      const field = xlaFields.get(attributeNames[records.a(row)]);
      if (event && field)
        setXlaField(event, field, records.b(row) === 1 ? strings[records.value(row)] : records.value(row));
      if (event && (track.kind === 'stream' || event.correlation !== null)) records.clearOwner(row);
    }
    if (records.kind(row) !== Kind.slice) addAgain(unsorted, track, records, row);
  }
  for (const slice of slices) add(events, track, slice);
}

/** JAX and TensorFlow write each plane of their profile as a pid, and each line as a thread. False for other files. */
export function readXlaPids(events: DeviceEvents, pids: Pid[]): boolean {
  const isHost = ({ process }: Pid) => process.name.startsWith('/host:CPU');
  const hasStreams = ({ process, threads }: Pid) =>
    gpuOfPlane(process.name) !== null && [...threads.values()].some(({ name }) => streamOfLine(name) !== null);
  if (!pids.some((pid) => isHost(pid) || hasStreams(pid))) return false;
  for (const pid of pids) {
    const { name: plane } = pid.process;
    const tracks = [...pid.threads.values()];
    const streams = hasStreams(pid) ? tracks.filter(({ name }) => streamOfLine(name) !== null) : [];
    for (const track of tracks) {
      if (isHost(pid)) readAgain(events, track, addHostEvent);
      else if (streams.includes(track)) {
        Object.assign(track, { name: `GPU ${gpuOfPlane(plane)}, stream ${streamOfLine(track.name)}`, kind: 'stream' });
        readAgain(events, track, addStreamEvent);
      } else if (streams.length > 0) Object.assign(track, { name: ANNOTATION_LANE, kind: 'lane', under: streams[0] });
      else Object.assign(track, { name: `${plane}, ${track.name}`, kind: 'lane' });
    }
  }
  return true;
}
