import { waitPatterns } from '../../src/shared/analysis/waits/waits';
import { rowsOf } from './rows';

/** Both analyses of a `randomProgram` from their definitions, a tick at a time. Only the waits are taken as given. */
export function bruteForce({ calls }, waitsTable) {
  const callAt = (rank, time) => calls[rank].find(({ enter, leave }) => enter <= time && time < leave);
  const waits = rowsOf(waitsTable).map((wait) => ({ ...wait, ticks: wait.end - wait.start, caused: 0, passed: 0 }));
  const waitAt = (rank, time) => waits.find((wait) => wait.location === rank && wait.start <= time && time < wait.end);
  const add = (sums, key, value) => sums.set(key, (sums.get(key) ?? 0) + value);
  const busy = (rank, from, to) => {
    const sums = new Map();
    for (let time = from; time < to; time++) if (!waitAt(rank, time)) add(sums, callAt(rank, time)?.name, 1);
    return sums;
  };

  /** The rank on the path in each tick. */
  const path = () => {
    const last = calls.map((list) => list.at(-1)).reduce((a, b) => (b.enter > a.enter ? b : a));
    const ticks = [];
    for (let time = last.enter - 1, rank = last.rank; time >= calls[rank][0].enter; time--) {
      while (waitAt(rank, time)) rank = waitAt(rank, time).causeLocation;
      ticks.unshift({ time, rank, name: callAt(rank, time).name });
    }
    return ticks;
  };

  const lastInStep = ({ location, causeLocation, start }) => {
    const pair = [location, causeLocation];
    const met = calls[location]
      .filter(({ collective }) => ['barrier', 'allreduce'].includes(collective?.operation))
      .map(({ collective }) => collective.members)
      .concat([calls.map(([init]) => init)])
      .filter((members) => members.some(({ rank }) => rank === causeLocation))
      .map((members) => Math.min(...members.map(({ leave }) => leave)));
    const meeting = Math.max(...met.filter((time) => time <= start));
    const [previous] = waits
      .filter((wait) => pair.includes(wait.location) && pair.includes(wait.causeLocation))
      .filter(({ end }) => meeting < end && end <= start)
      .sort((a, b) => b.end - a.end);
    if (!previous) return () => meeting;
    const { leave } = callAt(previous.location, previous.start);
    const together = Math.min(start, leave, callAt(previous.causeLocation, previous.end).leave);
    const sent = waitPatterns[previous.pattern] === 'lateReceiver';
    return (rank) => (sent && rank === previous.location ? leave : together);
  };

  const costs = () => {
    const [short, long] = [new Map(), new Map()];
    let unattributed = 0;
    const explained = waits.filter(({ pattern }) => waitPatterns[pattern] !== 'waitAtFinalize');
    for (const wait of explained.sort((a, b) => b.end - a.end)) {
      const cause = wait.causeLocation;
      const startOn = lastInStep(wait);
      const from = startOn(cause);
      const own = busy(wait.location, startOn(wait.location), wait.start);
      const excess = [...busy(cause, from, wait.end)].map(([name, ticks]) => [
        name,
        Math.max(0, ticks - (own.get(name) ?? 0)),
      ]);
      const earlier = waits.filter(({ location, end }) => location === cause && end > from && end <= wait.end);
      const waiting = earlier.reduce((sum, { ticks }) => sum + ticks, 0);
      const reasons = excess.reduce((sum, [, ticks]) => sum + ticks, waiting);
      const scale = Math.min(1, wait.ticks / reasons);
      wait.indirect = scale * waiting;
      unattributed += wait.ticks - scale * reasons + (reasons === 0 ? wait.caused : 0);
      for (const [name, ticks] of excess.filter(([, ticks]) => ticks > 0)) {
        add(short, `${cause} ${name}`, scale * ticks);
        add(long, `${cause} ${name}`, (wait.caused * ticks) / reasons);
      }
      for (const reason of earlier) {
        reason.caused += reason.ticks * (scale + wait.caused / reasons);
        reason.passed = Math.max(reason.passed, scale);
      }
    }
    return { short, long, unattributed, waits: explained };
  };

  return { path, costs, waitAt };
}
