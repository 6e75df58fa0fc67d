import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { runOscillators } from '../../../shared/models/oscillator/oscillator';
import type { Recording } from '../../../shared/models/oscillator/recording';
import { dynamicsSettings, oscillatorSettings } from '../../../shared/models/oscillator/settings';
import { oscillatorReport } from '../../../shared/sections/oscillator';
import { valuesOf } from '../../../shared/text/settings';
import { UsageError } from '../exit';
import { givenSettings, takeSettings } from '../models/settings';
import { jsonOption, traceArgument } from '../options';
import { printReport } from '../print-report';
import { flagOf } from '../setting-option';

export function define(command: Command): void {
  command
    .description(
      'Model ranks as coupled oscillators. With a trace, compare its measured phases with those of the model.',
    )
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
      printReport(
        { ranks, period, coupling, restingGap, model: summary(model), measured: measured && summary(measured) },
        options,
        () => oscillatorReport(model, measured),
      );
    });
}

async function modelRun(path: string, texts: Record<string, string>) {
  const fixed = Object.keys(texts).find((name) => !(name in dynamicsSettings));
  if (fixed)
    throw new UsageError(
      `${flagOf(fixed)} cannot be set, because the trace gives its value. Leave out the option or the trace.`,
    );
  const { withTrace } = await import('../with-trace');
  const run = await withTrace(path, (trace) => trace.query('modelThisRun', texts), { analysis: {} });
  if (run.unavailable !== null) throw new InputError(run.unavailable);
  return run;
}

const summary = ({ series, finalLeads, finalGap }: Recording) => ({ ...series, finalLeads, finalGap });
