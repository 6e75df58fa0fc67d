import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { scorepFilter } from '../../../shared/analysis/health/scorep-filter';
import type { AnalysisOptions } from '../../../shared/analysis/options';
import type { Report } from '../../../shared/query/report/analyze';
import { duration, jsonOption, traceArgument, wholeNumber } from '../options';
import { printResult, tell } from '../output';
import { describeReport } from '../report/describe-report';
import { withTrace } from '../with-trace';

type Options = AnalysisOptions & { top: number; scorepFilter?: string; json?: boolean };

export function define(command: Command): void {
  command
    .description('Explain a run: findings, efficiency, waiting and its causes, the critical path, and idle waves.')
    .addArgument(traceArgument())
    .option('--no-clock-correction', 'use times as recorded, even where messages run backwards')
    .option('--delay-threshold <TIME>', 'the smallest excess that counts as a delay, such as 5ms', duration)
    .option('--iteration-seconds <TIME>', 'the length of an undisturbed iteration', duration)
    .option('--iteration-marker <FUNCTION>', 'the function whose calls start iterations')
    .addOption(
      new Option('--wave-sigma <N>', 'the protocol factor of the predicted wave speed').argParser(wholeNumber(1, 2)),
    )
    .option('--scorep-filter <FILE>', 'write a new Score-P filter file that excludes tiny, very frequent functions')
    .option('--top <N>', 'the number of rows in each table; JSON has all', wholeNumber(1), 6)
    .addOption(jsonOption())
    .action(async (path: string, { top, scorepFilter: filterPath, json, ...analysis }: Options) => {
      const report = await withTrace(path, (trace) => trace.query('analyze', {}, analysis));
      if (filterPath !== undefined) await writeFilter(filterPath, report);
      printResult(report, { json }, () => describeReport(report, top));
    });
}

async function writeFilter(path: string, { tinyFunctions }: Report): Promise<void> {
  if (tinyFunctions.length === 0)
    return tell('No function is tiny and frequent enough to filter, so no file was written.');
  // A filter of the user's own may hold rules that nothing could bring back.
  await writeFile(path, scorepFilter(tinyFunctions.map(({ name }) => name)), { flag: 'wx' });
}
