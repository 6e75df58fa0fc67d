import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { text } from '../../../shared/report/report';
import { fitSection } from '../../../shared/sections/simulation';
import { FITTED_FILES } from '../../../shared/simulation/fitting/fitted-files';
import { writeAtomically } from '../../disk/write-atomically';
import { exportTarget } from '../../engine/export-target';
import { jsonOption, traceArgument } from '../options';
import { printReport, wrote } from '../print-report';
import { withEngine } from '../with-trace';

interface Options {
  output: string;
  force?: boolean;
  open?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Derive a skeleton and a machine file from a measured iterative run, and simulate them.')
    .addArgument(traceArgument())
    .requiredOption('-o, --output <FOLDER>', 'for skeleton.yml, machine.yml and the simulated run')
    .option('--open', 'open the simulated run beside the measured one')
    .option('--force', 'replace these files if they exist')
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { output, force } = options;
      const names = Object.values(FITTED_FILES);
      const edited = names.map((name) => join(output, name)).find((file) => existsSync(file));
      if (edited && !force)
        throw new InputError(`${edited} exists; choose another folder, or add --force to replace it.`);
      const target = exportTarget(join(output, 'traces.otf2'), { force, inputs: [path] });

      const fit = await withEngine(async ({ engine, open }) => {
        const [trace] = await open([path], { analysis: {} });
        const { files, ...summary } = await engine.task('fitSkeleton', [{ trace }], {});
        await engine.makeRun({ request: { ...files, settings: {} } }, target);
        await writeAtomically(output, names, (staging) => {
          for (const file of Object.values(files)) writeFileSync(join(staging, file.name), file.text);
        });
        return summary;
      });
      const [skeleton, machine] = names.map((name) => join(output, name));
      printReport({ ...fit, skeleton, machine, path: target.path }, options, () => [
        fitSection(fit),
        ...wrote(`${skeleton}, ${machine} and ${target.path}`),
        {
          blocks: [text(`To predict a larger run: idlewave simulate ${skeleton} --ranks ${4 * fit.ranks}`, 'verbatim')],
        },
      ]);
      if (options.open) await (await import('../window/open-window')).openWindow([path, target.path], {});
    });
}
