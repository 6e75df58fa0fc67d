import { InputError } from '../../base/input-error';
import { type Format, type Preparation, textOf } from '../format';
import { DeviceEvents } from '../gpu/device-events';
import { rankProcesses } from '../gpu/device-ranks';
import { type ProfiledFile, profiledFiles } from '../gpu/profiled-file';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { UnsortedTrace } from '../sorting/unsorted-trace';
import { MpiCommunicators } from './communicators';
import { readCuda } from './cuda';
import { MpiCalls } from './mpi';
import { NcclCalls } from './nccl';
import { readNvtx } from './nvtx';
import { isSqlite } from './other-files';
import { ofThread, Tables } from './tables';

const ENDING = /\.(sqlite3?|db)(\.gz)?$/i;

/** The byte of the first page that says whether it holds the list of tables, or only points to the pages that do. */
const [PAGE_TYPE_AT, POINTING_PAGE] = [100, 5];

/** An export's list of tables is long, and mostly begins within the head. If it lies further in, the name decides. */
function isExport(path: string, head: Uint8Array): boolean {
  if (!isSqlite(head)) return false;
  const text = textOf(head);
  if (/CREATE TABLE "?(StringIds|CUPTI_ACTIVITY_|NVTX_EVENTS|ENUM_NSYS_|TARGET_INFO_)/.test(text)) return true;
  return head[PAGE_TYPE_AT] === POINTING_PAGE && /\.sqlite(\.gz)?$/i.test(path);
}

async function withTables(file: ProfiledFile, { files, scratch }: Preparation, use: (tables: Tables) => void) {
  const database = await files.openDatabase(file.path, scratch);
  try {
    if (database.isCut) file.unsorted.defects.truncatedFile ??= { count: 1, first: file.name };
    use(new Tables(database, file));
  } finally {
    database.close();
  }
}

function readOrigin(tables: Tables): bigint | null {
  const [row] = tables.rows('TARGET_INFO_SESSION_START_TIME', { time: { text: 'utcEpochNs' } });
  return tables.file.last === -Infinity ? null : BigInt(/^\d{1,19}/.exec(row?.time ?? '')?.[0] ?? 0);
}

function nameThreads(tables: Tables): void {
  for (const { pid, tid, name } of tables.rows('ThreadNames', { ...ofThread, name: 'nameId' })) {
    const thread = tables.file.processes.get(pid)?.threads.get(tid);
    if (thread) thread.name = `Thread ${tid} (${tables.string(name)})`;
  }
}

export const nsight: Format<SortedPlan> = {
  name: 'Nsight Systems',
  recognise: ({ path, entries, head }) => (!entries && isExport(path, head) ? { path, files: [path] } : null),
  rankFiles: { ending: ENDING, needRankNames: false },

  async prepare(source, preparation) {
    const unsorted = new UnsortedTrace(nsight.name, preparation);
    unsorted.definitions.creator = nsight.name;
    const events = new DeviceEvents(unsorted, preparation.kernelPatterns);
    const [communicators, nccl] = [new MpiCommunicators(unsorted), new NcclCalls()];
    const files = profiledFiles(unsorted, source, preparation);
    // A message names its peer, so the ranks of all files come first.
    for (const file of files) await withTables(file, preparation, (tables) => communicators.readRanks(tables));
    communicators.join();
    for (const file of files) {
      await withTables(file, preparation, (tables) => {
        const steps = [
          () => readCuda(tables, events, nccl),
          () => readNvtx(tables, events, nccl),
          () => new MpiCalls(tables, communicators).read(),
        ];
        for (const [done, step] of steps.entries()) {
          file.progress(done / steps.length);
          step();
        }
        nameThreads(tables);
        file.origin = readOrigin(tables);
      });
    }
    if (unsorted.events === 0 && Object.keys(unsorted.defects).length === 0)
      throw new InputError(
        `${source.path} holds no CUDA, NVTX or MPI events of Nsight Systems; record them with "nsys profile --trace=cuda,nvtx,mpi".`,
      );
    rankProcesses(events, source, files, ENDING);
    nccl.finish();
    events.finish();
    return sortTrace(unsorted, source.path);
  },

  reader: sortedReader,
};
