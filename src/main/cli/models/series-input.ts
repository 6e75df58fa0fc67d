import { resolve } from 'node:path';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { plainNumber } from '../../../shared/models/inputs/collector';
import { guessParameters, type RunFacts, runNames } from '../../../shared/models/inputs/run-parameters';
import { type Measurements, MOST_TEXT_BYTES } from '../../../shared/models/measurements';
import { mixedProgramsWarning } from '../../../shared/models/series/programs';
import { type Aggregate, aggregates, measurementsOf } from '../../../shared/models/series/series';
import { formatCount } from '../../../shared/text/format';
import { diskFiles } from '../../disk/disk-files';
import { findRuns, traceAt } from '../../engine/find-runs';
import type { OpenTrace } from '../../engine/open-trace';
import { readText } from '../../simulation/text-file';
import { UsageError } from '../exit';
import { type TraceUse, warn, warnOfTrace } from '../warnings';
import { withEngine } from '../with-trace';

/** By parameter: its value in each run. */
type Assignments = [name: string, values: number[]][];

export interface SeriesOptions {
  set?: Assignments;
  aggregate?: Aggregate;
  parameters?: string[];
}

function addAssignment(text: string, earlier: Assignments = []): Assignments {
  const [, name, list = ''] = /^\s*([^=]+?)\s*=(.*)$/.exec(text) ?? [];
  const values = list
    .trim()
    .split(/[\s,;]+/)
    .map(plainNumber);
  if (values.every((value) => value > 0)) return [...earlier, [name, values]];
  throw new InvalidArgumentError('Give a name and a number above 0 for each run, such as n=100,200,400.');
}

export const setOption = () =>
  new Option('--set <NAME=LIST>', "a parameter's value in each run, in order, such as n=100,200,400").argParser(
    addAssignment,
  );

/** The arguments of a command that takes runs, or files of measurements. */
export function takeMeasurements(command: Command): Command {
  return command
    .addArgument(
      new Argument('<INPUT...>', "traces or profiles, a folder of them, or CSV or Extra-P's text, JSON or JSON Lines"),
    )
    .addOption(setOption())
    .addOption(new Option('--aggregate <HOW>', "how to combine the values of a run's threads").choices(aggregates))
    .option('--parameters <LIST>', 'the columns of a CSV file that are parameters, such as p,n', (text) =>
      text.split(',').map((name) => name.trim()),
    );
}

/** Asks each run in turn, so that only one is open at a time. */
export async function askRuns<Answer>(
  paths: string[],
  { set = [], analysis }: SeriesOptions & TraceUse,
  ask: (trace: OpenTrace) => Promise<Answer>,
  sizeOf: (answer: Answer) => Omit<RunFacts, 'name'>,
) {
  const folders = paths.map(findRuns);
  for (const warning of folders.flatMap(({ warnings }) => warnings)) warn(warning);
  const found = folders.flatMap(({ runs }) => runs);
  for (const [name, values] of set)
    if (values.length !== found.length)
      throw new UsageError(
        `--set ${name} has ${formatCount(values.length, 'value')} for ${formatCount(found.length, 'run')}.`,
      );
  const runs = await withEngine(async ({ engine, onEvent }) => {
    const answers = [];
    const outlines = [];
    const names = runNames(found.map((path) => resolve(path)));
    for (const [index, path] of found.entries()) {
      const trace = await engine.open(path, onEvent);
      answers.push({ path, name: names[index], answer: await ask(trace) });
      outlines.push({
        name: names[index],
        outline: await trace.query('programOutline', {}, { clockCorrection: false }),
      });
      await warnOfTrace(trace, { analysis }, names[index]);
      await trace.close();
    }
    const mixed = mixedProgramsWarning(outlines);
    if (mixed) warn(mixed);
    return answers;
  });
  const guessed = guessParameters(runs.map(({ name, answer }) => ({ name, ...sizeOf(answer) })));
  return runs.map((run, index) => ({
    ...run,
    parameters: { ...guessed[index], ...Object.fromEntries(set.map(([name, values]) => [name, values[index]])) },
  }));
}

const isTable = (path: string) =>
  diskFiles.status(path)?.isFolder === false && (/\.(csv|tsv|txt)$/i.test(path) || !traceAt(path));

export async function loadMeasurements(paths: string[], options: SeriesOptions): Promise<Measurements> {
  const tables = paths.filter(isTable);
  if (tables.length === 0) {
    const ask = (trace: OpenTrace) =>
      trace.query('runProfile', { aggregate: options.aggregate }, { clockCorrection: false });
    const runs = await askRuns(paths, options, ask, (profile) => profile);
    return measurementsOf(runs.map((run) => ({ ...run, profile: run.answer })));
  }
  const other = paths.find((path) => !tables.includes(path));
  if (other !== undefined)
    throw new InputError(
      `${tables[0]} is not a trace, and ${other} is not a file of measurements. Give only traces, or only files of measurements.`,
    );
  if (options.set || options.aggregate)
    throw new UsageError('--set and --aggregate apply to traces and profiles only.');
  const { readMeasurements } = await import('../../../shared/models/inputs/read-measurements');
  const files = tables.map((name) => ({ name, text: readText(name, MOST_TEXT_BYTES) }));
  return readMeasurements(files, options.parameters);
}
