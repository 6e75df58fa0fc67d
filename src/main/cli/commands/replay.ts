import { type Command, Option } from 'commander';
import type { AnalysisOptions } from '../../../shared/analysis/options';
import { InputError } from '../../../shared/base/input-error';
import { replayReport } from '../../../shared/sections/simulation';
import { type Noise, noiseShapes } from '../../../shared/simulation/noise';
import type { ReplayReport } from '../../../shared/simulation/replay/report';
import type { Scenario } from '../../../shared/simulation/replay/scenario';
import { type Sweep, type SweepName, splitValues, sweeps } from '../../../shared/simulation/replay/sweep';
import { parseAddedDelay } from '../../../shared/simulation/replay/wording';
import { parseRanks } from '../../../shared/text/parse';
import { parseNoise, parseShare } from '../../../shared/text/quantities';
import type { RankNumber } from '../../../shared/trace/definitions';
import { ranksNumbered } from '../../../shared/trace/rank-numbers';
import type { OpenTrace } from '../../engine/open-trace';
import { readMachine } from '../../simulation/machine-file';
import { duration, jsonOption, optionParser, traceArgument, wholeNumber } from '../options';
import { tell } from '../output';
import { printReport, wrote } from '../print-report';
import { forceOption, outputOption, type RunOptions, repeatable, splitAssignment, targetOf } from '../run-options';
import { warn } from '../warnings';
import { withEngine } from '../with-trace';

interface Options extends RunOptions, AnalysisOptions, Pick<Scenario, 'scale' | 'balance' | 'removeNoise'> {
  network: string;
  memoryBound?: ReturnType<typeof parseRegionValue>;
  ranksPerDomain?: number;
  noise?: number;
  noiseShape: Noise['shape'];
  seed: number;
  delay?: Scenario['addDelays'];
  removeDelays?: RankNumber[] | true;
  sweep?: ReturnType<typeof parseSweep>;
}

function parseRegionValue(text: string) {
  const [region, factor] = splitAssignment(text, 'compute=2');
  return { region, factor: parseShare(factor) };
}

function parseSweep(text: string): { sweep: Sweep; region: string; values: number[] } {
  const [subject, values] = splitAssignment(text, 'noise=0%,5%,10%');
  const [, name = '', region = ''] = /^(noise|latency|bandwidth|scale(?=:.))(?::(.+))?$/.exec(subject) ?? [];
  const sweep = sweeps[name as SweepName];
  if (!sweep) throw new InputError('Sweep noise, latency, bandwidth or scale:FUNCTION.');
  return { sweep, region, values: splitValues(values).map(sweep.parse) };
}

export function define(command: Command): void {
  command
    .description('Simulate a measured run again, as it was or with changes, from the end of MPI_Init to MPI_Finalize.')
    .addArgument(traceArgument())
    .option(
      '--network <ideal|fitted|FILE>',
      'what messages cost: nothing (ideal), what they cost in the trace (fitted), or what a machine file says',
      'fitted',
    )
    .option(
      '--scale <REGION=FACTOR>',
      'multiply the time of a function and of all that it calls',
      repeatable(parseRegionValue),
    )
    .option('--balance [REGION]', 'spread all work, or that of one function, evenly')
    .option('--remove-noise [REGION]', 'let each piece of code always take its mean time')
    .option(
      '--memory-bound <REGION=CORES>',
      'treat a function as limited by memory bandwidth, which CORES cores use up together',
      optionParser(parseRegionValue),
    )
    .option(
      '--ranks-per-domain <N>',
      'how many ranks share that bandwidth (default: the ranks of the first node)',
      wholeNumber(1),
    )
    .option('--noise <SHARE>', 'add this much noise to computation, such as 5%', optionParser(parseNoise))
    .addOption(
      new Option('--noise-shape <SHAPE>', 'the distribution of that noise')
        .choices(noiseShapes)
        .default(noiseShapes[0]),
    )
    .option('--seed <N>', 'the seed of that noise', wholeNumber(0, 2 ** 31 - 1), 1)
    .option(
      '--delay <RANK:AT:TIME>',
      "add a delay, such as 5:0.7s:50ms; AT counts from the trace's start",
      repeatable(parseAddedDelay),
    )
    .option(
      '--remove-delays [RANKS]',
      'remove the delays that "analyze" finds, or those of some ranks',
      optionParser(parseRanks),
    )
    .option('--delay-threshold <TIME>', 'how much longer than usual work must take to count as such a delay', duration)
    .addOption(
      new Option(
        '--sweep <NAME=VALUES>',
        'also replay for each value of noise, latency, bandwidth or scale:FUNCTION, as in noise=0%,5%',
      ).argParser(optionParser(parseSweep)),
    )
    .option('--no-clock-correction', 'use the times as recorded, even where a message arrives before it was sent')
    .addOption(outputOption())
    .addOption(forceOption())
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const target = targetOf(options, [path, options.network]);
      const analysis = { clockCorrection: options.clockCorrection, delayThreshold: options.delayThreshold };
      const changes = await changesOf(options);
      const result = await withEngine(async ({ engine, open }) => {
        const [trace] = await open([path], { analysis });
        const scenario = { ...changes, removeDelays: await delaysToRemove(trace, options, analysis) };
        const report = target
          ? ((await engine.makeRun({ trace, options: analysis, scenario }, target)) as ReplayReport)
          : await trace.query('replay', scenario, analysis);
        const { sweep, region = '', values = [] } = options.sweep ?? {};
        const points =
          sweep &&
          values.map(async (value) => ({
            value,
            text: sweep.format(value),
            seconds: (await trace.query('replay', sweep.apply(scenario, value, region), analysis)).seconds,
          }));
        return { ...report, sweep: points && (await Promise.all(points)) };
      });
      for (const warning of result.warnings) warn(warning);
      printReport(result, options, () => [...replayReport(result), ...wrote(target?.path)]);
    });
}

async function changesOf(options: Options): Promise<Scenario> {
  const { network, scale, balance, removeNoise, memoryBound, ranksPerDomain, noise, noiseShape, seed, delay } = options;
  return {
    network: network === 'fitted' ? undefined : network === 'ideal' ? network : await readMachine(network),
    scale,
    balance,
    removeNoise,
    memoryBound: memoryBound && { region: memoryBound.region, saturatingCores: memoryBound.factor, ranksPerDomain },
    addNoise: { share: noise ?? 0, shape: noiseShape, seed },
    addDelays: delay,
  };
}

async function delaysToRemove(trace: OpenTrace, { removeDelays }: Options, analysis: AnalysisOptions) {
  if (!removeDelays) return undefined;
  const ranks = removeDelays === true ? null : ranksNumbered((await trace.indexed).definitions, removeDelays);
  const delays = await trace.query('foundDelays', { ranks }, analysis);
  if (delays.length === 0) tell('No delay was found to remove; --delay-threshold finds smaller ones.');
  return delays;
}
