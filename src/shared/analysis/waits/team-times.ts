import { grouped } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { Tables } from '../matching/communication';
import type { Teams } from '../threading/teams';
import { Metric } from './metrics';
import type { SeveritySums } from './severities';

/** What threads lose around parallel regions: starting, ending, and having no part in them. */
export function addTeamTimes(trace: Trace, tables: Tables, threading: Teams, sums: SeveritySums): void {
  const { calls, records } = tables;
  const { teams, stays, arrivals } = threading;
  // In Paraver traces, the closing barrier follows the region.
  const done = Float64Array.from(stays.region, (region) => calls.leave.get(region));
  for (let arrival = 0; arrival < arrivals.length; arrival++)
    done[arrivals.stay[arrival]] = Math.max(done[arrivals.stay[arrival]], calls.leave.get(arrivals.call[arrival]));
  for (let stay = 0; stay < stays.length; stay++) {
    const region = stays.region[stay];
    if (region === NONE) continue;
    const team = stays.team[stay];
    const location = stays.location[stay];
    if (teams.fork[team] !== NONE)
      sums.add(
        Metric.ompFork,
        location,
        calls.path.get(region),
        records.time.get(teams.fork[team]),
        calls.enter.get(region),
      );
    if (teams.join[team] !== NONE)
      sums.add(Metric.ompJoin, location, calls.path.get(region), done[stay], records.time.get(teams.join[team]));
  }
  const { locations } = trace.definitions;
  for (const own of grouped(stays.location.keys(), (stay) => locations[stays.location[stay]].rank).values())
    addIdleThreads(trace, tables, threading, own, sums);
}

/** As in Cube, a worker's idle time goes to the call path that its master was in. `own` are the stays of a process. */
function addIdleThreads(
  trace: Trace,
  { calls, records }: Tables,
  { teams, stays }: Teams,
  own: number[],
  sums: SeveritySums,
): void {
  const outermost = own.filter((stay) => stays.isMaster[stay] && stays.outer[stay] === NONE);
  if (outermost.length === 0) return;
  const master = stays.location[outermost[0]];
  const regions = outermost.filter((stay) => stays.location[stay] === master);
  const forks = regions.map((stay) => records.time.get(teams.fork[stays.team[stay]]));
  const joins = regions
    .map((stay) => teams.join[stays.team[stay]])
    .map((join): Ticks => (join === NONE ? Infinity : records.time.get(join)));

  // A thread that opens regions of its own accord, or works on a device, is not one of this master's workers.
  const independent = new Set(outermost.map((stay) => stays.location[stay]));
  const workers: LocationIndex[] = [];
  const end = trace.rangeOf(master)?.to ?? -Infinity;
  for (const [worker, visits] of grouped(own, (stay) => stays.location[stay])) {
    if (independent.has(worker) || trace.definitions.locations[worker].kind !== 'thread') continue;
    workers.push(worker);
    for (let region = 0, visit = 0; region < regions.length; region++) {
      while (visit < visits.length && records.time.get(stays.begin[visits[visit]]) < forks[region]) visit++;
      if (visit < visits.length && records.time.get(stays.begin[visits[visit]]) <= joins[region]) continue;
      const call = stays.region[regions[region]];
      const path = call === NONE ? ROOT : calls.path.get(call);
      for (const metric of [Metric.idleThreads, Metric.limitedParallelism])
        sums.add(metric, worker, path, forks[region], Math.min(joins[region], end));
    }
  }
  if (workers.length === 0) return;

  let next = 0;
  for (const { length, time, path } of trace.steps(master, sums.range.from, sums.range.to)) {
    for (let step = 1; step < length; step++) {
      for (let from = time[step - 1]; from < time[step]; ) {
        while (next < regions.length && joins[next] <= from) next++;
        const to = Math.min(time[step], forks[next] ?? Infinity);
        if (to > from) for (const worker of workers) sums.add(Metric.idleThreads, worker, path[step - 1], from, to);
        from = joins[next] ?? Infinity;
      }
    }
  }
}
