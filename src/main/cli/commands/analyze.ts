import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { scorepFilter } from '../../../shared/analysis/health/scorep-filter';
import type { AnalysisOptions } from '../../../shared/analysis/options';
import { InputError } from '../../../shared/base/input-error';
import { withoutScenarios } from '../../../shared/findings/savings';
import type { Report } from '../../../shared/query/report/analyze';
import { REPORT_START } from '../../../shared/report/html';
import { analysisReport } from '../../../shared/sections/analysis';
import { replaceFile } from '../../disk/write-atomically';
import type { OpenTrace } from '../../engine/open-trace';
import { UsageError } from '../exit';
import { duration, jsonOption, traceArgument, wholeNumber } from '../options';
import { print, tell } from '../output';
import { checkOutput } from '../own-file';
import { printReport } from '../print-report';
import { withEngine } from '../with-trace';

type Options = AnalysisOptions & {
  top: number;
  replay?: boolean;
  scorepFilter?: string;
  html?: string | true;
  force?: boolean;
  json?: boolean;
};

export function define(command: Command): void {
  command
    .description('Explain a run: findings, efficiency, waiting and its causes, the critical path, and idle waves.')
    .addArgument(traceArgument())
    .option('--no-clock-correction', 'use the times as recorded, even where a message arrives before it was sent')
    .option('--replay', 'replay the whole run, however large: for serialisation, transfer, and gains without sampling')
    .option(
      '--delay-threshold <TIME>',
      'how much longer than usual work must take to count as a delay, such as 5ms',
      duration,
    )
    .option('--iteration-seconds <TIME>', 'the length of an undisturbed iteration', duration)
    .option('--iteration-marker <FUNCTION>', 'the function whose calls start iterations')
    .addOption(
      new Option(
        '--wave-sigma <N>',
        'for the predicted wave speed: 2 if large messages go both ways with separate waits, otherwise 1',
      ).argParser(wholeNumber(1, 2)),
    )
    .option('--scorep-filter <FILE>', 'write a new Score-P filter file that excludes tiny, very frequent functions')
    .option('--html [FILE]', 'write the report as one page with pictures, to FILE or else to standard output')
    .option('--force', 'let --html replace a file that idlewave did not write')
    .option('--top <N>', 'the number of rows in each table; JSON has all', wholeNumber(1), 6)
    .addOption(jsonOption())
    .action(
      async (path: string, { top, replay, scorepFilter: filterPath, html, force, json, ...analysis }: Options) => {
        const pagePath = html === true || html === '-' ? undefined : html;
        if (pagePath !== undefined) await checkOutput(pagePath, REPORT_START, { force, inputs: [path] });
        else if (html && json) throw new UsageError('With --json, give --html a file to write.');
        if (filterPath !== undefined && existsSync(filterPath))
          throw new InputError(`${filterPath} exists already; give --scorep-filter a new name.`);
        const { report, page } = await withEngine(async ({ engine, open }) => {
          const [trace] = await open([path], { analysis, inReport: !json });
          const found = await (replay ? analyzeWithReplays(trace, analysis) : trace.query('analyze', {}, analysis));
          if (!html) return { report: found };
          const { htmlReport } = await import('../html-report');
          return { report: found, page: await htmlReport(engine, trace, analysis, found, top) };
        });
        if (filterPath !== undefined) await writeFilter(filterPath, report);
        if (page && !pagePath) return print(page);
        if (page && pagePath) await replaceFile(pagePath, page);
        printReport(report, { json }, () => analysisReport(report, top));
      },
    );
}

async function analyzeWithReplays(trace: OpenTrace, options: AnalysisOptions): Promise<Report> {
  const [report, efficiency, findings] = await Promise.all([
    trace.query('analyze', {}, options),
    trace.query('replayedEfficiency', {}, options),
    trace.query('replayedFindings', {}, options),
  ]);
  return {
    ...report,
    efficiency: { ...report.efficiency, ...efficiency },
    findings: withoutScenarios(findings),
  };
}

async function writeFilter(path: string, { tinyFunctions }: Report): Promise<void> {
  if (tinyFunctions.length === 0)
    return tell('No function is tiny and frequent enough to filter, so no file was written.');
  // A filter of the user's own may hold rules that nothing could bring back.
  await writeFile(path, scorepFilter(tinyFunctions.map(({ name }) => name)), { flag: 'wx' });
}
