import { groupBy, grouped, maxOf, minOf } from '../../base/lists';
import type { Region } from '../../trace/definitions';
import { ANNOTATION_LANE } from '../../trace/devices';
import { operationIn } from '../../trace/kernel-patterns';
import type { ProcessGroups } from '../gpu/process-groups';
import { addStep } from '../gpu/steps';
import type { Flows } from '../sorting/flows';
import { type Track, UnsortedProcess, type UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';
import type { Rows } from './rows';

// The timelines of ByteDance's straggler analysis hold the operations of a pipelined training job. A pid is a replica,
// and the names of its threads give the stage. They record no links, but the order of a step is fixed.

const FIRST = 'params-all-gather';
/** After the last microbatch, in this order. */
const CLOSING = [
  'gc',
  'layernorm-grads-all-reduce',
  'embedding-grads-all-reduce',
  'grads-reduce-scatter',
  'optimizer-clip-main-grad',
  'optimizer',
];

/** What an operation is, or undefined if such a timeline has none of this name. */
export function kindOfOperation(name: string): Pick<Region, 'paradigm' | 'role'> | undefined {
  if (/^((for|back)ward-compute|gc|optimizer)$/.test(name)) return { paradigm: 'gpu', role: 'kernel' };
  if (/^(for|back)ward-(send|recv)$/.test(name))
    return { paradigm: 'ccl', role: name.endsWith('send') ? 'send' : 'receive' };
  return name === FIRST || CLOSING.includes(name) ? { paradigm: 'ccl', role: 'collective' } : undefined;
}

interface Operation {
  name: string;
  /** The file's own thread, and the stream that stands for it. */
  thread: Track;
  track: Track;
  start: number;
  end: number;
  replica: number;
  step: number;
  /** Its place among those of its name in the step. */
  place: number;
}

const stageOf = ({ thread }: Operation) => Number(/^PP rank (\d+)/.exec(thread.name)?.[1] ?? 0);

/** Makes a rank of each stage of each replica, with its operations as kernels. */
export class PipelineTimeline {
  private readonly operations: Operation[] = [];

  constructor(
    private readonly run: { unsorted: UnsortedTrace; groups: ProcessGroups; flows: Flows },
    private readonly event: TraceEvent,
    private readonly rows: Rows,
  ) {}

  /** Whether an event whose name and category fit is one of such a timeline. */
  get holdsOperation(): boolean {
    const values = this.event.argumentsByName();
    return values.has('step') && values.has('seq_id');
  }

  /** Returns the track for its slice. Sends and receives overlap, so each kind gets a stream of its own. */
  add(name: string, start: number, end: number): Track {
    const { event, rows } = this;
    const values = event.argumentsByName();
    const stream = /send|recv/.test(name) ? name : kindOfOperation(name)?.role === 'kernel' ? 'compute' : 'collectives';
    const track = rows.ofProcess(`${event.tid} ${stream}`, 'lane');
    Object.assign(track, { name: stream, kind: 'stream', order: stream === 'compute' ? 0 : 1 });
    const [step, place] = ['step', 'seq_id'].map((key) => Number(values.get(key)));
    this.operations.push({ name, thread: rows.thread(), track, start, end, replica: event.pid, step, place });
    return track;
  }

  /** Once the tracks have their shifts. */
  finish(): void {
    const stages = maxOf(this.operations.map(stageOf), 0) + 1;
    const replicas = [...new Set(this.operations.map(({ replica }) => replica))].sort((one, other) => one - other);
    for (const [rank, own] of grouped(
      this.operations,
      (each) => replicas.indexOf(each.replica) * stages + stageOf(each),
    )) {
      const [{ replica }] = own;
      const stage = rank % stages;
      const process = new UnsortedProcess(`Replica ${replica}, stage ${stage}`, rank);
      process.rankNumber = rank;
      own.sort((one, other) => one.start - other.start);
      for (const operation of own) {
        operation.track.process = process;
        this.addCommunication(operation, rank, stage);
      }
      const under = own.reduce((first, { track }) => (track.order < first.order ? track : first), own[0].track);
      const steps = Object.assign(this.run.unsorted.addLane(under, ANNOTATION_LANE), {
        shift: under.shift,
        nestsByTime: true,
      });
      for (const ofStep of groupBy(own, ({ step }) => step)) {
        addStep(
          this.run.unsorted,
          steps,
          ofStep[0].step,
          minOf(ofStep.map(({ start }) => start)),
          maxOf(ofStep.map(({ end }) => end)),
        );
        this.addOrder(ofStep);
      }
    }
  }

  private addCommunication({ name, track, start, end, replica }: Operation, rank: number, stage: number): void {
    const role = kindOfOperation(name)?.role;
    const part = { library: 'NCCL', track, start, end };
    if (role === 'send' || role === 'receive') {
      const goesUp = name.startsWith('forward') === (role === 'send');
      this.run.groups.add({ ...part, operation: role, group: name.split('-')[0], peer: rank + (goesUp ? 1 : -1) });
    } else if (role === 'collective' && !name.startsWith('layernorm')) {
      // That of the layer norms stays within the GPUs of one worker.
      const members = name.startsWith('embedding')
        ? ` of replica ${replica}`
        : /clip/.test(name)
          ? ''
          : ` of stage ${stage}`;
      this.run.groups.add({
        ...part,
        operation: /clip/.test(name) ? 'allreduce' : operationIn(name),
        group: name + members,
      });
    }
  }

  /** Each microbatch is received, computed and sent. Its receive is posted after the one before has been computed. */
  private addOrder(ofStep: Operation[]): void {
    const byName = grouped(ofStep, ({ name }) => name);
    const named = (name: string, place = 0) => byName.get(name)?.find((operation) => operation.place === place);
    const join = (earlier?: Operation, later?: Operation) => {
      if (earlier && later && earlier.track !== later.track)
        this.run.flows.joinSlices(earlier.track, earlier.start, later.track, later.start);
    };
    const computes = ofStep.filter(({ name }) => name.endsWith('-compute'));
    join(named(FIRST), computes[0]);
    for (const [index, compute] of computes.entries()) {
      const [direction] = compute.name.split('-');
      const receive = named(`${direction}-recv`, compute.place);
      const before = computes[index - 1];
      const isPostedAfter = before && receive && before.end <= receive.end;
      join(isPostedAfter ? before : (named(compute.name, compute.place - 1) ?? named(FIRST)), receive);
      join(receive, compute);
      join(compute, named(`${direction}-send`, compute.place));
    }
    const last = computes[computes.length - 1];
    const closing = CLOSING.flatMap((name) => named(name) ?? []);
    for (const [index, operation] of closing.entries()) join(closing[index - 1] ?? last, operation);
  }
}
