import { type Command, Option } from 'commander';
import { popTable, type Scaling } from '../../../shared/models/series/pop-table';
import { seriesReport } from '../../../shared/sections/series';
import { readMachine } from '../../simulation/machine-file';
import { askRuns, type SeriesOptions, setOption } from '../models/series-input';
import { processorOption, readProcessor } from '../models/settings';
import { jsonOption } from '../options';
import { printReport } from '../print-report';
import { repeatable } from '../run-options';

interface Options extends SeriesOptions {
  scaling?: Scaling;
  machine?: string[];
  processor?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Give the POP efficiencies of several runs, and how well they scale compared with the smallest run.')
    .argument('<RUN...>', 'traces or profiles, or a folder of them')
    .addOption(setOption())
    .addOption(
      new Option('--scaling <KIND>', 'by default, this is guessed from how the total work grows').choices([
        'strong',
        'weak',
      ]),
    )
    .option('--machine <FILE>', "also replay each run on this machine's network; may be repeated", repeatable(String))
    .addOption(processorOption())
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => {
      const machines = await Promise.all((options.machine ?? []).map(readMachine));
      const processor = await readProcessor(options.processor);
      const asked = await askRuns(
        paths,
        { ...options, analysis: {} },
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
      printReport({ scaling, runs }, options, () => seriesReport(scaling, columns));
    });
}
