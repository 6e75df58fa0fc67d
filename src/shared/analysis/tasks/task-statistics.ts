import { grouped, maxBy, sumOf } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import { median } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import type { Tables } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { Threading } from '../threading/threading-layer';
import type { WaitIndex } from '../waits/waits';
import { Pattern, type Waits } from '../waits/waits';
import type { TaskMeasures } from './task-measures';
import type { TaskStatistics } from './task-problems';

const idlePatterns = [
  Pattern.ompExplicitBarrier,
  Pattern.ompImplicitBarrier,
  Pattern.ompTaskWait,
  Pattern.ompTaskGroup,
];
/** A thread counts as a creator from this share of the busiest one's tasks. */
const CREATOR_SHARE = 0.1;

/** The statistics of each parallel region in which tasks were created and run. */
export function taskStatistics(
  trace: Trace,
  { calls, records }: Tables,
  threading: Threading,
  waits: Waits,
  measures: TaskMeasures,
): TaskStatistics[] {
  const { teams, stays, tasks, runs } = threading;
  const regionOfStay = (stay: number): RegionIndex => trace.callTree.region[calls.path.get(stays.region[stay])] ?? NONE;
  const stayOfTask = tasks.create.map((create) => {
    let stay = firstAbove(stays.begin, create) - 1;
    while (stay !== NONE && stays.end[stay] !== NONE && stays.end[stay] < create) stay = stays.outer[stay];
    return stay;
  });
  const tasksByRegion = grouped(stayOfTask.keys(), (task) =>
    measures.firstRun[task] === NONE ? NONE : regionOfStay(stayOfTask[task]),
  );
  tasksByRegion.delete(NONE);
  const staysByRegion = grouped(tasksByRegion.size > 0 ? stays.team.keys() : [], regionOfStay);

  const endingOf = (wait: WaitIndex) => {
    const end = records.first[waits.causeLocation.get(wait) + 1];
    let record = records.time.firstAtLeast(
      waits.causeTime.get(wait),
      records.first[waits.causeLocation.get(wait)],
      end,
    );
    for (; record < end && records.time.get(record) === waits.causeTime.get(wait); record++) {
      if (records.kind.get(record) === RecordKind.taskCreate) return 'created';
      if (records.kind.get(record) === RecordKind.taskComplete) return 'completed';
    }
    return 'arrived';
  };

  return [...tasksByRegion].map(([region, own]) => {
    const longest = maxBy(own, (task) => measures.running[task]);
    const ownStays = staysByRegion.get(region) ?? [];
    const idle = { created: 0, completed: 0, arrived: 0 };
    for (const stay of ownStays) {
      const call = stays.region[stay];
      const end = waits.first[stays.location[stay] + 1];
      let wait = waits.start.firstAtLeast(calls.enter.get(call), waits.first[stays.location[stay]], end);
      for (; wait < end && waits.start.get(wait) < calls.leave.get(call); wait++) {
        if (!idlePatterns.includes(waits.pattern.get(wait))) continue;
        const ending = endingOf(wait);
        // Finer tasks would save no more than the length of one. The rest is a chain of dependent tasks.
        idle[ending] += Math.min(
          waits.end.get(wait) - waits.start.get(wait),
          ending === 'completed' ? measures.running[longest] : Infinity,
        );
      }
    }

    const byCreator = [...grouped(own, (task) => stayOfTask[task])];
    const [busiestStay, busiest] = maxBy(byCreator, ([, created]) => created.length);
    const team = stays.team[busiestStay];
    const creators = byCreator.filter(
      ([stay, created]) => stays.team[stay] === team && created.length >= CREATOR_SHARE * busiest.length,
    ).length;
    const location = stays.location[busiestStay];
    const [from, to] = [busiest[0], busiest[busiest.length - 1]].map((task) => records.time.get(tasks.create[task]));
    const interval = (to - from) / (busiest.length - 1);
    const running = sumOf(own, (task) => measures.running[task]);
    const run = measures.firstRun[longest];
    return {
      region,
      name: trace.definitions.regions[region].name,
      threads: teams.size[team],
      threadSeconds: trace.seconds(
        sumOf(ownStays, (stay) => calls.leave.get(stays.region[stay]) - calls.enter.get(stays.region[stay])),
      ),
      tasks: own.length,
      medianSeconds: trace.seconds(median(own.map((task) => measures.running[task]))),
      longestSeconds: trace.seconds(measures.running[longest]),
      medianOverhead: trace.seconds(median(own.map((task) => measures.overhead[task]))),
      overheadSeconds: trace.seconds(sumOf(own, (task) => measures.overhead[task])),
      starvedSeconds: trace.seconds(idle.created),
      drainedSeconds: trace.seconds(idle.completed),
      creators,
      sustainableWorkers: interval > 0 ? (creators * running) / own.length / interval : null,
      longest: { location: locationOfRow(runs, run), from: runs.start[run], to: runs.end[run] },
      creation: { location, from, to },
    };
  });
}
