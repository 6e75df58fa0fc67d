import type { Command } from 'commander';
import type { Both, NameRule } from '../../../shared/analysis/compare/names';
import { InputError } from '../../../shared/base/input-error';
import type { Manifest } from '../../../shared/index/manifest';
import type { Comparison } from '../../../shared/query/compare/compare-runs';
import { describeRuntime } from '../../../shared/query/compare/wording';
import { comparisonReport } from '../../../shared/sections/comparison';
import { formatShare } from '../../../shared/text/format';
import { parseShare } from '../../../shared/text/quantities';
import { CHECK_FAILED, failCheck } from '../exit';
import { jsonOption, optionParser, wholeNumber } from '../options';
import { printReport } from '../print-report';
import { withEngine } from '../with-trace';

interface Options {
  pair?: string[];
  clockCorrection: boolean;
  iterationMarker?: string;
  failAbove?: number;
  top: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Compare two runs call by call, and explain why their runtimes differ.')
    .argument('<A>', 'the trace to compare against')
    .argument('<B>', 'the other trace; changes are B minus A')
    .option(
      '--pair <NAME=NAME>',
      'a function of A and its other name in B; may be repeated',
      (text: string, earlier: string[] = []) => [...earlier, text],
    )
    .option('--no-clock-correction', 'use the times as recorded, even where a message arrives before it was sent')
    .option('--iteration-marker <FUNCTION>', 'the function whose calls start iterations')
    .option(
      '--fail-above <SHARE>',
      `exit with status ${CHECK_FAILED} if B takes longer than A by more than this, such as 5%`,
      optionParser(parseLimit),
    )
    .option('--top <N>', 'the number of rows in each table; JSON has all', wholeNumber(1), 10)
    .addOption(jsonOption())
    .action(async (a: string, b: string, { pair = [], failAbove, top, json, ...options }: Options) => {
      const comparison = await withEngine(async ({ engine, open }) => {
        const traces = await open([a, b], { analysis: options });
        const manifests = await Promise.all(traces.map(({ indexed }) => indexed));
        const names = pair.map((text) => ruleOf(text, manifests));
        const runs = traces.map((trace) => ({ trace, options }));
        const result = await engine.task('compareRuns', runs, { names });
        checkApplied(names, result);
        return result;
      });
      const { map: _, ...reported } = comparison;
      printReport(reported, { json }, () => comparisonReport(comparison, top));
      const [inA, inB] = comparison.mainSeconds;
      if (failAbove !== undefined && inB - inA > failAbove * inA)
        failCheck(`${describeRuntime(comparison)} That is above the limit of ${formatShare(failAbove)}.`);
    });
}

/** A bare 5 might mean 5% or 500%, and the wrong guess would let every change pass. */
function parseLimit(text: string): number {
  if (!text.normalize('NFKC').includes('%')) throw new InputError('Give a percentage, such as 5%.');
  return parseShare(text);
}

/** Names may hold "=" themselves, so the traces decide where the text is split. */
function ruleOf(text: string, manifests: Manifest[]): NameRule {
  const isKnown = (name: string) =>
    manifests.some(({ definitions }) => definitions.regions.some((r) => r.name === name));
  for (const { index } of text.matchAll(/=/g)) {
    const names: Both<string> = [text.slice(0, index).trim(), text.slice(index + 1).trim()];
    if (names.every(isKnown)) return names;
  }
  throw new InputError(
    `--pair ${text} does not name two functions; write NAME=NAME with the names that "idlewave profile --json" lists.`,
  );
}

function checkApplied(rules: NameRule[], { regions }: Comparison): void {
  const ignored = rules.find((rule) => !regions.some(({ names }) => rule.every((name) => names.includes(name))));
  if (ignored)
    throw new InputError(
      `--pair ${ignored.join('=')} cannot apply; name a function that only A calls, and one that only B does.`,
    );
}
