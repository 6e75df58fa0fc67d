import { type Command, Option } from 'commander';
import { recordingAdvice } from '../../../shared/models/counters/processors';
import { formatPopValue, orMissing } from '../../../shared/models/format-value';
import { describeParameters } from '../../../shared/models/inputs/run-parameters';
import { popRows, popTable, popVerdict, type Scaling } from '../../../shared/models/series/pop-table';
import { readMachine } from '../../simulation/machine-file';
import { askRuns, type SeriesOptions, setOption } from '../models/series-input';
import { processorOption, readProcessor } from '../models/settings';
import { jsonOption } from '../options';
import { printResult, table } from '../output';
import { paragraph } from '../report/layout';
import { repeatable } from '../run-options';

interface Options extends SeriesOptions {
  scaling?: Scaling;
  machine?: string[];
  processor?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Give the POP efficiencies of several runs, and their scalability against the smallest.')
    .argument('<RUN...>', 'traces or profiles, or a folder of them')
    .addOption(setOption())
    .addOption(new Option('--scaling <KIND>', 'by default, told from how the work grows').choices(['strong', 'weak']))
    .option('--machine <FILE>', "also replay each run on this machine's network; may be repeated", repeatable(String))
    .addOption(processorOption())
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => {
      const machines = await Promise.all((options.machine ?? []).map(readMachine));
      const processor = await readProcessor(options.processor);
      const asked = await askRuns(
        paths,
        options,
        (trace) => trace.query('runTotals', { processor, machines }),
        ([{ ranks, efficiency }]) => ({ ranks, threads: efficiency.threads }),
      );
      const { scaling, columns } = popTable(
        asked.flatMap(({ answer, ...run }) => answer.map((totals) => ({ ...run, totals }))),
        options.scaling,
      );
      const runs = columns.map(({ run: { totals, ...run }, ...measures }) => {
        const { parallel, loadBalance, communication, serialisation, transfer, hybrid, seconds, threads } =
          totals.efficiency;
        const efficiency = { parallel, loadBalance, communication, serialisation, transfer, hybrid };
        return { ...run, ...totals, threads, seconds, efficiency, ...measures };
      });
      printResult({ scaling, runs }, options, () => {
        const rows = [
          { label: 'Parameters', cells: runs.map(({ parameters }) => describeParameters(parameters)) },
          ...(machines.length > 0
            ? [{ label: 'Network', cells: runs.map(({ machine }) => machine ?? 'measured') }]
            : []),
          ...popRows(columns).map(({ label, depth, unit, values }) => ({
            label: '  '.repeat(depth) + label,
            cells: values.map((value) => orMissing(value, (known) => formatPopValue(known, unit))),
          })),
        ];
        return [
          ...table(rows, [
            { title: `${scaling === 'weak' ? 'Weak' : 'Strong'} scaling`, cell: ({ label }) => label, align: 'left' },
            ...runs.map(({ name }, run) => ({ title: name, cell: ({ cells }: (typeof rows)[0]) => cells[run] })),
          ]),
          '',
          ...paragraph(popVerdict(popRows(columns), runs[runs.length - 1].name) ?? ''),
          ...(runs.some(({ ipc }) => ipc === null) ? paragraph(recordingAdvice.scalability) : []),
        ];
      });
    });
}
