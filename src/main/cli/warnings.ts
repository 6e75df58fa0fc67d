import { readingIssues } from '../../shared/analysis/health/reading-issues';
import type { AnalysisOptions } from '../../shared/analysis/options';
import { warningsOf } from '../../shared/trace/warnings';
import type { OpenTrace } from '../engine/open-trace';
import { tell } from './output';

/** A process runs one command, so these are that command's. */
const given = new Set<string>();

/** Gives a reason to doubt the result: at once on standard error, and later in the JSON's `warnings`. */
export function warn(message: string, { inReport = false } = {}): void {
  if (!given.has(message) && !inReport) tell(`Warning: ${message}`);
  given.add(message);
}

export const warningsSoFar = () => [...given];

export interface TraceUse {
  /** Given by a command that analyses the trace. Only then are unmatched messages and bad clocks looked for. */
  analysis?: Partial<AnalysisOptions>;
  /** Whether the printed report has a section on health, so that standard error need not repeat it. */
  inReport?: boolean;
}

/** Warns of all that is wrong with a trace. `name` tells it from the command's other traces. */
export async function warnOfTrace(trace: OpenTrace, { analysis, inReport }: TraceUse, name?: string): Promise<void> {
  const issues = analysis
    ? (await trace.query('info', {}, analysis)).health
    : readingIssues(await trace.read({ clockCorrection: false }));
  for (const warning of warningsOf(issues, name)) warn(warning, { inReport });
}
