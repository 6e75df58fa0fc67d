import type { Efficiency } from '../../analysis/efficiency/efficiency';
import { InputError } from '../../base/input-error';
import type { Parameters } from '../inputs/run-parameters';
import { allocateValues, type Measurements, type Metric, Numbering } from '../measurements';

/** All that the POP table needs of one run. */
export interface RunTotals {
  ranks: number;
  /** The machine that it was replayed on, or null if it is as measured. */
  machine: string | null;
  efficiency: Efficiency;
  /** Summed over all threads, in useful time only. Null without the counter. */
  instructions: number | null;
  cycles: number | null;
}

/** What each function of one run took by itself, without what it calls. Values are by region. */
export interface RunProfile {
  ranks: number;
  threads: number;
  regions: string[];
  metrics: Metric[];
}

/** How the values of a run's threads become one. The mean is over the threads that call the function. */
export const aggregates = ['mean', 'max', 'sum'] as const;
export type Aggregate = (typeof aggregates)[number];

export function measurementsOf(runs: { name: string; parameters: Parameters; profile: RunProfile }[]): Measurements {
  const parameters = [...new Set(runs.flatMap((run) => Object.keys(run.parameters)))];
  const [regions, names] = [new Numbering(), new Numbering()];
  const regionsOfRun = runs.map(({ profile }) => profile.regions.map((name) => regions.numberOf(name)));
  for (const { profile } of runs) for (const { name } of profile.metrics) names.numberOf(name);

  const metrics: Metric[] = [];
  for (const [run, { profile }] of runs.entries())
    for (const { name, unit, values } of profile.metrics) {
      const index = names.numberOf(name);
      metrics[index] ??= { name, unit, values: allocateValues(regions.size, runs.length, names.size) };
      const target = metrics[index].values;
      for (let own = 0; own < values.length; own++) target[regionsOfRun[run][own] * runs.length + run] = values[own];
    }
  const valuesOf = (run: (typeof runs)[number]) =>
    parameters.map((name) => {
      if (Object.hasOwn(run.parameters, name)) return run.parameters[name];
      throw new InputError(`${run.name} has no value for ${name}; give every run the same parameters.`);
    });
  return { parameters, runs: runs.map(valuesOf), regions: [...regions.keys()], metrics };
}
