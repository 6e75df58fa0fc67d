import { NONE, type RegionIndex } from '../../trace/definitions';
import { collectiveOperations } from '../../trace/tables';
import type { ProfiledProcess } from '../gpu/profiled-file';
import { operationNamed } from '../sorting/collective-names';
import { Kind } from '../sorting/records';
import { type MpiOperation, Requests } from '../sorting/requests';
import type { Track } from '../sorting/unsorted-trace';
import type { MpiCommunicators } from './communicators';
import { ofThread, type Row, type Tables, times } from './tables';

const TABLES = ['MPI_P2P_EVENTS', 'MPI_COLLECTIVES_EVENTS', 'MPI_START_WAIT_EVENTS', 'MPI_OTHER_EVENTS'];
const columns = {
  ...times,
  ...ofThread,
  name: 'textId',
  handle: 'commHandle',
  tag: 'tag',
  peer: 'remoteRank',
  root: 'rootRank',
  bytes: 'size',
  received: 'recvSize',
  request: 'requestHandle',
};
type MpiRow = Row<typeof columns>;

/** A call has a row for each of its requests, and MPI_Sendrecv one for its send and then one for its receive. */
interface Call {
  process: ProfiledProcess;
  thread: Track;
  region: RegionIndex;
  rows: MpiRow[];
}

const NEIGHBOURS = collectiveOperations.indexOf('neighbours');

/** Reads the MPI calls of one file, with their messages and collectives. */
export class MpiCalls {
  private readonly requests = new Map<ProfiledProcess, Requests>();

  constructor(
    private readonly tables: Tables,
    private readonly communicators: MpiCommunicators,
  ) {}

  read(): void {
    const { tables } = this;
    const { file } = tables;
    const latest = new Map<Track, Call>();
    for (const row of tables.rowsInTimeOrder(TABLES, columns)) {
      if (!file.accepts(row.start, row.end ?? row.start, 'the MPI tables')) continue;
      const process = file.process(row.pid ?? 0);
      const thread = process.thread(row.tid ?? 0);
      const call = latest.get(thread);
      if (call?.rows[0].start === row.start && call.rows[0].name === row.name) call.rows.push(row);
      else {
        const region = file.unsorted.region(tables.string(row.name), { paradigm: 'mpi', role: 'management' });
        latest.set(thread, { process, thread, region, rows: [row] });
        if (call) this.addSlice(call);
      }
      this.addOperation(latest.get(thread) as Call, row);
    }
    for (const call of latest.values()) this.addSlice(call);
    for (const requests of this.requests.values()) requests.finish();
  }

  private addSlice({ thread, region, rows }: Call): void {
    const end = rows.reduce((last, row) => Math.max(last, row.end ?? -Infinity), -Infinity);
    const hasEnd = end > -Infinity;
    this.tables.file.unsorted.spool.add(
      thread,
      rows[0].start,
      hasEnd ? Kind.slice : Kind.enter,
      0,
      region,
      0,
      0,
      hasEnd ? end : 0,
    );
  }

  private addOperation({ process, thread, region, rows }: Call, row: MpiRow): void {
    const { unsorted } = this.tables.file;
    const { name, role } = unsorted.definitions.regions[region];
    const requests = this.requests.get(process) ?? new Requests(unsorted);
    this.requests.set(process, requests);
    const call = { thread, start: row.start };
    if (role === 'start') requests.start(row.request, call);
    else if (role === 'wait' || role === 'test') requests.complete(row.request, call, /Wait(all)?$/.test(name));
    else if (role === 'collective' || role === 'postCollective') {
      const collective = this.collectiveOf(process, row, role === 'collective' ? name : name.replace(/_I/i, '_'));
      if (role === 'collective') requests.run(collective, call);
      else requests.post(row.request, collective, call);
    } else if (role === 'send' || role === 'receive') requests.run(this.messageOf(process, row, role), call);
    else if (role === 'sendReceive')
      requests.run(this.messageOf(process, row, rows.length === 1 ? 'send' : 'receive'), call);
    else if (role === 'postSend') requests.post(row.request, this.messageOf(process, row, 'send'), call);
    else if (role === 'postReceive') requests.post(row.request, this.messageOf(process, row, 'receive'), call);
    else if (/(send|recv)_init$/i.test(name))
      requests.prepare(row.request, this.messageOf(process, row, /recv/i.test(name) ? 'receive' : 'send'));
  }

  /** Null for MPI_PROC_NULL, for a wildcard, and for a peer that the trace lacks. */
  private messageOf(process: ProfiledProcess, row: MpiRow, kind: 'send' | 'receive'): MpiOperation | null {
    const { index, members } = this.communicators.of(process, row.handle, row.start);
    const peer = members.get(row.peer);
    return peer && row.tag >= 0
      ? { kind, communicator: index, peer, tag: row.tag ?? 0, sent: bytesIn(row.bytes) }
      : null;
  }

  private collectiveOf(process: ProfiledProcess, row: MpiRow, name: string): MpiOperation {
    const { index, members } = this.communicators.of(process, row.handle, row.start);
    const isRooted = /_(bcast|reduce|gatherv?|scatterv?)$/i.test(name);
    return {
      kind: 'collective',
      operation: operationNamed(name) ?? NEIGHBOURS,
      communicator: index,
      root: (isRooted ? members.get(row.root)?.id : undefined) ?? NONE,
      sent: bytesIn(row.bytes),
      received: bytesIn(row.received),
    };
  }
}

const bytesIn = (size: number | null) => (size !== null && size > 0 && size < Infinity ? size : 0);
