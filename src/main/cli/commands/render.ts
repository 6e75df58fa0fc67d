import { extname } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_WIDTH, FIGURE_START, figureSizes } from '../../../shared/figures/figure';
import { extentOf } from '../../../shared/index/manifest';
import { titleOfRun } from '../../../shared/query/compare/wording';
import { parseSearch } from '../../../shared/search/parse-search';
import { restoreView, type SavedView } from '../../../shared/user-data/saved-view';
import type { Theme } from '../../../shared/view/palette';
import { defaultView, type View } from '../../../shared/view/view';
import { replaceFile } from '../../disk/write-atomically';
import type { OpenTrace } from '../../engine/open-trace';
import { readViewFile } from '../../user-data/document-file';
import { UsageError } from '../exit';
import {
  cutOf,
  fromOption,
  jsonOption,
  optionParser,
  ranksOption,
  type ScopeOptions,
  scopeOf,
  toOption,
  traceArgument,
  wholeNumber,
} from '../options';
import { print } from '../output';
import { checkOutput } from '../own-file';
import { printReport, wrote } from '../print-report';
import { viewsOfBoth } from '../second-run';
import { warn } from '../warnings';
import { withEngine } from '../with-trace';

const overlayNames: Record<string, keyof View['overlays']> = {
  waits: 'waits',
  waves: 'waves',
  'critical-path': 'criticalPath',
  messages: 'messages',
  collectives: 'collectives',
};

function parseOverlays(list: string): View['overlays'] {
  const names: string[] = list.toLowerCase().match(/[^\s,]+/g) ?? [];
  const known = Object.keys(overlayNames);
  if (names.some((name) => name !== 'none' && !known.includes(name)))
    throw new InvalidArgumentError(`Give some of ${known.join(',')}, or none.`);
  return Object.fromEntries(known.map((name) => [overlayNames[name], names.includes(name)])) as View['overlays'];
}

interface Options extends ScopeOptions {
  output: string;
  view?: string;
  search?: string;
  overlays?: View['overlays'];
  title?: string;
  width: number;
  height?: number;
  theme: Theme;
  force?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  const size = wholeNumber(figureSizes.least, figureSizes.most);
  command
    .description('Draw the timeline as SVG, as the window exports it. It needs no display.')
    .addArgument(traceArgument())
    .argument('[SECOND]', 'a run to draw below it, aligned by the start; times are those of the first')
    .requiredOption('-o, --output <FILE.svg>', 'the figure to write, or - for standard output')
    .option('--view <FILE>', 'a view that the window saved, of this run or another; other options override it')
    .addOption(fromOption())
    .addOption(toOption())
    .addOption(ranksOption())
    .option(
      '--search <QUERY>',
      'dim all calls but these',
      optionParser((text) => parseSearch(text) && text),
    )
    .option('--overlays <LIST>', `only these of ${Object.keys(overlayNames).join(',')}, or none`, parseOverlays)
    .option('--title <TEXT>', 'a heading above the rows')
    .option('--width <PIXELS>', 'of the whole figure', size, DEFAULT_WIDTH)
    .option('--height <PIXELS>', 'of the whole figure (default: to suit the rows)', size)
    .addOption(new Option('--theme <NAME>', 'the colours').choices(['light', 'dark']).default('light'))
    .option('--force', 'replace a file that idlewave did not write')
    .addOption(jsonOption())
    .action(async (path: string, secondPath: string | undefined, options: Options) => {
      const { output, title, width, height = null, theme } = options;
      cutOf(options);
      if (output !== '-') {
        if (extname(output).toLowerCase() !== '.svg')
          throw new UsageError('End the name of the figure in .svg. The window also exports PNG.');
        await checkOutput(output, FIGURE_START, { force: options.force, inputs: [path, secondPath, options.view] });
      }
      const viewFile = options.view === undefined ? null : await readViewFile(options.view);
      const saved = viewFile?.view ?? {};
      const warnings = viewFile?.warning ? [viewFile.warning] : [];
      const svg = await withEngine(async ({ engine, open }) => {
        const traces = await open(secondPath === undefined ? [path] : [path, secondPath], {
          analysis: saved.analysis ?? {},
        });
        const [first, second] = traces;
        const view = await viewOf(first, saved, options, warnings);
        const runs = second
          ? (await viewsOfBoth(engine, traces, view, theme)).map((view, side) => ({
              view,
              title: titleOfRun(side, traces[side].identity.name, title),
            }))
          : [{ view, title, screen: options.ranks ? undefined : saved.screen }];
        return engine.task(
          'figure',
          traces.map((trace) => ({ trace, options: view.analysis })),
          { runs, width, height, theme },
        );
      });
      for (const warning of warnings) warn(warning);
      if (output === '-') return print(svg);
      await replaceFile(output, svg);
      printReport({ path: output }, options, () => wrote(output));
    });
}

/** The opening view, under the saved one, under the options. */
async function viewOf(trace: OpenTrace, saved: SavedView, options: Options, warnings: string[]): Promise<View> {
  const manifest = await trace.indexed;
  const { range, ranks } = scopeOf(options, manifest);
  const extent = extentOf(manifest.blocks);
  const { main, whole } = (await trace.query('correctedExtent', {}, saved.analysis)) ?? extent;
  const opening = { ...defaultView, range: main };
  const view = restoreView(saved, opening, { definitions: manifest.definitions, extent });
  if (saved.seconds && !range && view.range === main)
    warnings.push('The time range of the view lies outside this run, so the main part of the run is drawn.');
  if (saved.ranks && !ranks && !view.ranks) warnings.push("This run has none of the view's ranks, so all are drawn.");
  const { from, to } = range ? { from: range.from, to: Math.min(range.to, whole.to) } : view.range;
  return {
    ...view,
    ...(ranks && { ranks, pinned: [], rowHeight: null, topRow: 0 }),
    range: { from, to: Math.max(to, from + 1) },
    search: options.search ?? view.search,
    overlays: options.overlays ?? view.overlays,
  };
}
