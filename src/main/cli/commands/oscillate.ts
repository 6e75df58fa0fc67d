import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { orMissing } from '../../../shared/models/format-value';
import { type Oscillation, runOscillators } from '../../../shared/models/oscillator/oscillator';
import { FRAMES, type Recording } from '../../../shared/models/oscillator/recording';
import { dynamicsSettings, oscillatorSettings } from '../../../shared/models/oscillator/settings';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { valuesOf } from '../../../shared/text/settings';
import { UsageError } from '../exit';
import { givenSettings, takeSettings } from '../models/settings';
import { jsonOption, traceArgument } from '../options';
import { printResult, table } from '../output';
import { section } from '../report/layout';
import { flagOf } from '../setting-option';

const ROWS = 8;
const radians = (angle: number) => `${angle.toFixed(4)} rad`;

export function define(command: Command): void {
  command
    .description('Model ranks as coupled oscillators. With a trace, set its own phases beside those of its model.')
    .addArgument(traceArgument().argOptional());
  takeSettings(command, oscillatorSettings)
    .addOption(jsonOption())
    .action(async (path: string | undefined, options: { json?: boolean }) => {
      const texts = givenSettings(oscillatorSettings, options);
      const { model, measured } =
        path === undefined
          ? { model: runOscillators(valuesOf(oscillatorSettings, texts)), measured: null }
          : await modelRun(path, texts);
      const { ranks, period, coupling, restingGap } = model;
      printResult(
        { ranks, period, coupling, restingGap, model: summary(model), measured: measured && summary(measured) },
        options,
        () => describe(model, measured),
      );
    });
}

async function modelRun(path: string, texts: Record<string, string>) {
  const fixed = Object.keys(texts).find((name) => !(name in dynamicsSettings));
  if (fixed) throw new UsageError(`${flagOf(fixed)} comes from the trace; leave out one or the other.`);
  const { withTrace } = await import('../with-trace');
  const run = await withTrace(path, (trace) => trace.query('modelThisRun', texts));
  if (run.unavailable !== null) throw new InputError(run.unavailable);
  return run;
}

const summary = ({ series, finalLeads, finalGap }: Recording) => ({ ...series, finalLeads, finalGap });

function describe(model: Oscillation, measured: Recording | null): string[] {
  const frames = Array.from({ length: ROWS + 1 }, (_, row) => (row * FRAMES) / ROWS);
  const lines = ({ series }: Recording) =>
    table(frames, [
      { title: 'Time', cell: (frame) => formatSeconds(series.seconds[frame]) },
      { title: 'Order', cell: (frame) => series.order[frame].toFixed(4) },
      { title: 'Entropy', cell: (frame) => series.entropy[frame].toFixed(4) },
      { title: 'Gradient', cell: (frame) => radians(series.gradient[frame]) },
      { title: 'Mean difference', cell: (frame) => radians(series.meanDifference[frame]) },
      { title: 'Largest difference', cell: (frame) => radians(series.largestDifference[frame]) },
    ]);
  const { ranks, period, coupling, finalGap, restingGap } = model;
  return [
    `${formatCount(ranks, 'oscillator')}, a period of ${formatSeconds(period)}, a coupling of ${formatNumber(coupling)} per second.`,
    `The model's partners end ${orMissing(finalGap, radians)} apart; at rest they are ${radians(restingGap)} apart.`,
    ...section('Model', lines(model)),
    ...section('Measured', measured ? lines(measured) : []),
  ];
}
