import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { indexInMemory } from '../../src/shared/index/memory-index';
import { builtIns } from '../../src/shared/simulation/skeleton/built-in';
import { parseSettings, setupOf } from '../../src/shared/simulation/skeleton/settings';
import { Simulation } from '../../src/shared/simulation/skeleton/simulation';

/** A built-in skeleton by its name, or a function. Settings may be numbers. */
export function simulate(skeleton, settings = {}, machine = undefined) {
  const parsed = parseSettings(
    Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)])),
  );
  return new Simulation(builtIns[skeleton]?.make(parsed) ?? skeleton, setupOf(parsed, machine));
}

export const secondsOf = (...parameters) => simulate(...parameters).report.seconds;

export const analysisOf = ({ definitions, source }) => new Analysis(indexInMemory(definitions, source));

/** By rank: the calls of a function, in seconds. */
export function callsOf(trace, name) {
  return trace.definitions.processes.map(({ firstLocation }) => {
    const calls = [];
    const isIt = (path) => trace.definitions.regions[trace.callTree.region[path]]?.name === name;
    for (const { length, time, path } of trace.steps(firstLocation)) {
      for (let row = 1; row < length; row++) {
        if (path[row] > path[row - 1] && isIt(path[row])) calls.push({ from: trace.seconds(time[row]) });
        if (path[row] < path[row - 1] && isIt(path[row - 1])) calls.at(-1).to = trace.seconds(time[row]);
      }
    }
    return calls;
  });
}

export const tracedCalls = (simulation, name) => callsOf(analysisOf(simulation.toTrace()).trace, name);

/** Sizes cost nothing. */
export const instant = { latency: 0, bandwidth: '1e9TB/s' };
