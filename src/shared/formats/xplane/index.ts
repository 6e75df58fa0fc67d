import { withWindow } from '../bytes/byte-window';
import { type Files, type Format, textOf } from '../format';
import { DeviceEvents } from '../gpu/device-events';
import { devicesOfThreads, rankProcesses, splitIntoReplicas } from '../gpu/device-ranks';
import { type ProfiledFile, profiledFiles } from '../gpu/profiled-file';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { Line } from './lines';
import { Messages, type Visitor } from './messages';
import { Field, Plane } from './plane';

const ENDING = /(\.xplane)?\.pb(\.gz)?$/i;

/** The key of XSpace's planes, with which Perfetto's files begin too. */
const FIRST_BYTE = 0x0a;
/** The first plane's length, id and name lie within these. */
const NAME_BYTES = 48;

function isXPlane(path: string, head: Uint8Array): boolean {
  const startsWithName = /\/(host|device):|Task Environment/.test(textOf(head.subarray(0, NAME_BYTES)));
  return head[0] === FIRST_BYTE && (startsWithName || /\.xplane\.pb(\.gz)?$/i.test(path));
}

async function readFile(events: DeviceEvents, file: ProfiledFile, files: Files): Promise<void> {
  /** Gives the position at which the file breaks off. */
  const visitPlanes = (pass: number, visitorOf: (index: number) => Visitor | undefined) =>
    withWindow(
      files,
      file.path,
      (fraction) => file.progress((pass + fraction) / 2),
      async (window) => {
        const messages = new Messages(window);
        let count = 0;
        const isWhole = await messages.visit({
          field: (number) => (number === Field.space.plane ? visitorOf(count++) : undefined),
        });
        return isWhole ? null : messages.position;
      },
    );

  const planes: Plane[] = [];
  await visitPlanes(0, () => planes[planes.push(new Plane()) - 1]);
  const startOfProfile = planes.map((plane) => plane.startOfProfile).find(Boolean) ?? 0n;
  const cut = await visitPlanes(
    1,
    (index) =>
      planes[index] && {
        field: (number) =>
          number === Field.plane.line ? new Line(events, file, planes[index], startOfProfile) : undefined,
      },
  );
  if (cut !== null) file.unsorted.defect('truncatedFile', `byte ${cut} of ${file.name}`);
  file.process(0).name = 'Host';
}

export const xplane: Format<SortedPlan> = {
  name: 'XPlane',
  recognise: ({ path, entries, head }) => (!entries && isXPlane(path, head) ? { path, files: [path] } : null),
  rankFiles: { ending: ENDING, needRankNames: false },
  sideFiles: /(\.|perfetto_)trace\.json(\.gz)?$/i,

  async prepare(source, preparation) {
    const unsorted = new UnsortedTrace(xplane.name, preparation);
    unsorted.definitions.creator = 'XLA profiler';
    const events = new DeviceEvents(unsorted, preparation.kernelPatterns);
    const files = profiledFiles(unsorted, source, preparation);
    for (const file of files) await readFile(events, file, preparation.files);
    const deviceOfThread = devicesOfThreads(events);
    for (const { tracks } of files) splitIntoReplicas(tracks, deviceOfThread);
    rankProcesses(events, source, files, ENDING);
    events.finish();
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
