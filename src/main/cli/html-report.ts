import type { AnalysisOptions } from '../../shared/analysis/options';
import type { FigureRun } from '../../shared/figures/figure';
import type { Evidence, Finding } from '../../shared/findings/finding';
import { extentOf } from '../../shared/index/manifest';
import type { Report } from '../../shared/query/report/analyze';
import { pageHtml } from '../../shared/report/html';
import { analysisReport } from '../../shared/sections/analysis';
import { profileSection } from '../../shared/sections/profile';
import { titleOf } from '../../shared/text/trace-title';
import type { Definitions, Rank } from '../../shared/trace/definitions';
import { rangeOf } from '../../shared/user-data/saved-view';
import { defaultView, type Selection } from '../../shared/view/view';
import { version } from '../backend/installation';
import type { Engine } from '../engine/engine';
import type { OpenTrace } from '../engine/open-trace';

const MOST_PICTURES = 12;
/** Scaled to the width of a sheet of paper, the labels of a wider picture would be too small to read. */
const [WIDTH, HEIGHT] = [860, 340];
/** Fewer rows than this do not need the whole height. */
const FEW_ROWS = 9;
/** Around the rank that a finding is about: few enough that calls keep their names. */
const ROWS_NEAR_A_CALL = 18;
const MARGIN = 0.15;

/** A wave needs all ranks to be seen, and one rank's call only its neighbours. */
function ranksOf({ location, wave }: Evidence, { locations, processes }: Definitions): Rank[] | null {
  if (location === undefined || wave !== undefined) return null;
  const count = Math.ceil((ROWS_NEAR_A_CALL * processes.length) / locations.length);
  const first = Math.max(0, Math.min(locations[location].rank - (count >> 1), processes.length - count));
  return [...processes.keys()].slice(first, first + count);
}

/** The report as one page, with a picture of the run and one of each finding that has a place in it. */
export async function htmlReport(
  engine: Engine,
  trace: OpenTrace,
  options: AnalysisOptions,
  report: Report,
  top: number,
): Promise<string> {
  const { definitions, blocks } = await trace.indexed;
  const facts = { definitions, extent: extentOf(blocks) };
  const { main, whole } = (await trace.query('correctedExtent', {}, options)) ?? facts.extent;
  const height = definitions.locations.length < FEW_ROWS ? null : HEIGHT;
  const draw = (run: FigureRun) =>
    engine.task('figure', [{ trace, options }], {
      runs: [run],
      width: WIDTH,
      height,
      theme: 'light',
      omitsWarnings: true,
    });

  const hasTimeline = !definitions.isProfile && main.to > main.from;
  const pictures = new Map<Finding, string>();
  for (const finding of report.findings) {
    const { range, location, call } = finding.evidence;
    if (!range || !hasTimeline || pictures.size === MOST_PICTURES) continue;
    const { from, to } = rangeOf(range, facts);
    const margin = Math.max(1, (to - from) * MARGIN);
    const view = {
      ...defaultView,
      range: { from: Math.max(whole.from, from - margin), to: Math.min(whole.to, to + margin) },
      ranks: ranksOf(finding.evidence, definitions),
    };
    let selection: Selection | null = null;
    if (call && location !== undefined) {
      const time = Math.round(rangeOf({ from: call.time, to: call.time }, facts).from);
      selection = { kind: 'call', location, time, depth: call.depth };
    }
    if (view.range.to > view.range.from) pictures.set(finding, await draw({ view, selection }));
  }
  // Over a whole run, single messages and collectives would only hide the calls.
  const overlays = { ...defaultView.overlays, messages: false, collectives: false };
  const overview = hasTimeline ? await draw({ view: { ...defaultView, range: main, overlays } }) : null;
  const functions = await trace.query('functionProfile', {}, options);
  return pageHtml({
    kind: 'Performance report',
    title: titleOf(trace.identity.path),
    report: [...analysisReport(report, top, { overview, findings: pictures }), profileSection(functions, top)],
    footer: `Written by idlewave ${version}. Times count from the start of the trace.`,
  });
}
