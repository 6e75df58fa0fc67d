import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Command, Option } from 'commander';
import { InputError } from '../../../shared/base/input-error';
import { facts } from '../../../shared/report/report';
import { terminalLines } from '../../../shared/report/terminal';
import { simulationReport } from '../../../shared/sections/simulation';
import { MOST_MACHINE_BYTES } from '../../../shared/simulation/machine';
import { splitValues } from '../../../shared/simulation/replay/sweep';
import { builtIns } from '../../../shared/simulation/skeleton/built-in';
import type { SimulationReport } from '../../../shared/simulation/skeleton/runs';
import {
  generalSettings,
  MOST_SKELETON_BYTES,
  type SettingName,
  type SettingTexts,
  settingList,
  sweepValues,
} from '../../../shared/simulation/skeleton/settings';
import type { TextFile } from '../../../shared/text/decode-text';
import { type SkeletonOrder, simulate } from '../../simulation/simulate';
import { readTextFile } from '../../simulation/text-file';
import { UsageError } from '../exit';
import { jsonOption, optionParser } from '../options';
import { printReport, wrote } from '../print-report';
import { forceOption, outputOption, type RunOptions, repeatable, splitAssignment, targetOf } from '../run-options';
import { flagOf, settingOption } from '../setting-option';
import { warn } from '../warnings';

type Options = RunOptions &
  SettingTexts & { sweep?: ReturnType<typeof parseSweep>; machine?: string; set?: [string, string][] };

const names = Object.keys(settingList) as SettingName[];

function optionFor(name: SettingName): Option {
  const setting = settingList[name];
  const users = Object.keys(builtIns).filter((skeleton) => builtIns[skeleton].uses.includes(name));
  return settingOption(name, { ...setting, help: `${users.length > 0 ? `${users.join(', ')}: ` : ''}${setting.help}` });
}

function parseSweep(text: string): { name: SettingName; values: string[] } {
  const [flag, list] = splitAssignment(text, 'noise=0%,5%,10%');
  const known = Object.keys(sweepValues) as SettingName[];
  const name = known.find((each) => flagOf(each) === `--${flag}`);
  if (!name) throw new InputError(`Sweep one of ${known.map((each) => flagOf(each).slice(2)).join(', ')}.`);
  for (const value of splitValues(list)) settingList[name].parse(value);
  return { name, values: splitValues(list) };
}

export function define(command: Command): void {
  const summaries = Object.fromEntries(Object.entries(builtIns).map(([name, { summary }]) => [name, summary]));
  const list = terminalLines([{ title: 'Built-in skeletons:', blocks: [facts(summaries)] }]);
  command
    .description('Simulate an MPI program from a skeleton, and give its runtime or write its trace.')
    .argument(
      '<SKELETON>',
      'a built-in one, a YAML file, or a TypeScript or JavaScript module, which is run with your rights',
    )
    .addOption(outputOption())
    .option('--machine <FILE>', "a machine in YAML: idlewave's own format, or Kerncraft's");
  for (const name of names) command.addOption(optionFor(name));
  command
    .option(
      '--set <NAME=VALUE>',
      "a value for a module's mpi.parameters",
      repeatable((text) => splitAssignment(text, 'size=100', text.indexOf('='))),
    )
    .option(
      '--sweep <NAME=VALUES>',
      'also simulate for each value of an option, as in noise=0%,5%',
      optionParser(parseSweep),
    )
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', `\n${list.join('\n')}`)
    .action(async (skeleton: string, options: Options) => {
      const target = targetOf(options, [skeleton, options.machine]);
      const order = await orderOf(skeleton, options);
      const result = target
        ? await (await import('../with-trace')).withEngine(({ engine }) => engine.makeRun(order, target))
        : (await simulate(order)).report;
      const run = result as SimulationReport;
      for (const warning of run.warnings) warn(warning);
      const sweep = options.sweep && (await sweepOf(order, options.sweep));
      printReport({ ...run, sweep }, options, (swept) => [
        ...simulationReport(skeleton, swept),
        ...wrote(target?.path),
      ]);
    });
}

async function sweepOf({ request, module }: SkeletonOrder, { name, values }: ReturnType<typeof parseSweep>) {
  const points = [];
  for (const text of values) {
    const { report } = await simulate({
      module,
      request: { ...request, settings: { ...request.settings, [name]: text } },
    });
    points.push({ value: Number(settingList[name].parse(text)), text, seconds: report.seconds });
  }
  return points;
}

async function orderOf(skeleton: string, options: Options): Promise<SkeletonOrder> {
  const isBuiltIn = Object.hasOwn(builtIns, skeleton);
  const isModule = /\.[cm]?[jt]s$/i.test(skeleton);
  if (!isBuiltIn && !((isModule || /\.ya?ml$/i.test(skeleton)) && existsSync(skeleton)))
    throw new InputError(
      `${skeleton} is neither a .yml, .ts or .js file nor one of ${Object.keys(builtIns).join(', ')}.`,
    );
  const given = names.filter((name) => options[name] !== undefined);
  const varied = options.sweep ? [options.sweep.name] : [];
  const known = [...generalSettings, ...(isBuiltIn ? builtIns[skeleton].uses : [])];
  const unused = [...given, ...varied].find((name) => !known.includes(name)) ?? (!isModule && options.set && 'set');
  if (unused) throw new UsageError(`${flagOf(unused)} means nothing to ${skeleton}.`);
  const settings = Object.fromEntries(given.map((name) => [name, String(options[name])]));
  const file = isBuiltIn || isModule ? undefined : readTextFile(skeleton, MOST_SKELETON_BYTES);
  const machine = options.machine ?? (file && (await machineNamedIn(file, dirname(skeleton))));
  return {
    request: {
      skeleton: file ?? skeleton,
      settings,
      machine: machine === undefined ? undefined : readTextFile(machine, MOST_MACHINE_BYTES),
    },
    module: isModule ? { path: skeleton, parameters: Object.fromEntries(options.set ?? []) } : undefined,
  };
}

async function machineNamedIn(file: TextFile, folder: string): Promise<string | undefined> {
  const { machine } = (await import('../../../shared/simulation/skeleton/skeleton-file')).parseSkeleton(file);
  return machine === null ? undefined : resolve(folder, machine);
}
