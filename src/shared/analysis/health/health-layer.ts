import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { formatCount, formatNumber, formatSeconds, formatShare } from '../../text/format';
import type { RatedIssue } from '../../trace/warnings';
import { type Clocks, clockLayer } from '../clocks/clock-layer';
import { describeClocks } from '../clocks/describe-clocks';
import { defineLayer } from '../layer';
import { type MessageCounts, messageCountsLayer } from '../matching/message-counts';
import { overrunningKernels } from './overrunning-kernels';
import { NEGLIGIBLE, readingIssues } from './reading-issues';
import { TINY_SECONDS, type TinyFunction, tinyFunctionsLayer } from './tiny-functions';

export interface Health {
  /** Warnings first. */
  issues: RatedIssue[];
  /** Matched ones. */
  messages: number;
  /** Also when nothing was wrong with them. */
  clocks: string;
  /** By rank: the mean seconds added to its clock. */
  clockOffsets: number[];
  tinyFunctions: TinyFunction[];
}

function matchingIssues(trace: Trace, counts: MessageCounts): RatedIssue[] {
  const { matched, inferred, unmatchedSends, unmatchedReceives, unmatchedCollectives } = counts;
  const unmatched = unmatchedSends + unmatchedReceives;
  const halves = [
    unmatchedSends > 0 && `${formatCount(unmatchedSends, 'send')} without a receive`,
    unmatchedReceives > 0 && `${formatCount(unmatchedReceives, 'receive')} without a send`,
  ];
  const open =
    `It does not say how ${formatCount(counts.openReceives, 'non-blocking receive')} ended: ` +
    'if the run was not cut short, record it with a tracer that does, such as Score-P.';
  return [
    {
      kind: 'unmatchedMessage',
      count: unmatched,
      severity: unmatched > NEGLIGIBLE * matched ? 'warning' : 'note',
      title: 'Unmatched messages',
      message: `The trace has ${halves.filter(Boolean).join(' and ')}. Waiting for these messages cannot be measured.${unmatchedSends > 0 && counts.openReceives > 0 ? ` ${open}` : ''}`,
    },
    {
      kind: 'unrecordedMessage',
      count: counts.silentFunctions.length,
      severity: 'warning',
      title: 'Unrecorded messages',
      message: `The trace records no messages of ${counts.silentFunctions.join(', ')}. Waiting in these calls cannot be measured.`,
    },
    {
      kind: 'unmatchedCollective',
      count: unmatchedCollectives,
      severity: 'warning',
      title: 'Incomplete collectives',
      message: `For ${formatCount(unmatchedCollectives, 'collective call')}, the record of at least one rank is missing. Waiting in these calls cannot be measured.`,
    },
    {
      kind: 'inferredCollective',
      // A reader that inferred them has said so itself.
      count: trace.health.some(({ kind }) => kind === 'inferredCollective') ? 0 : counts.inferredCollectives,
      severity: 'note',
      title: 'Inferred collectives',
      message: `The trace does not record who took part in ${formatCount(counts.inferredCollectives, 'collective call')}, so idlewave assumes that all ranks did. Their roots are unknown too, so the waiting in them is an estimate.`,
    },
    {
      kind: 'collectiveWithoutMembers',
      count: counts.collectivesWithoutMembers,
      severity: 'note',
      title: 'Collectives without members',
      message: `The trace does not record who took part in ${formatCount(counts.collectivesWithoutMembers, 'collective call')}. Who waited for whom in them is inferred from when ranks entered and left.`,
    },
    {
      kind: 'inferredReceive',
      count: inferred,
      severity: 'note',
      title: 'Inferred messages',
      message: `The tracer did not record the arrival of ${formatCount(inferred, 'message')}, so it was inferred from the sends and the posted receives.`,
    },
  ];
}

function clockIssue(trace: Trace, clocks: Clocks, applied: boolean): RatedIssue {
  const { from, to } = trace.extent.main;
  const doubt = applied ? Math.max(clocks.remaining.worst, clocks.jumps.largest / 10) : clocks.violations.worst;
  return {
    kind: applied ? 'clockRepair' : 'clockViolation',
    count: clocks.violations.count,
    severity: doubt > NEGLIGIBLE * (to - from) ? 'warning' : 'note',
    title: applied ? 'Clocks were corrected' : 'Clocks disagree',
    message: describeClocks(trace, clocks, applied),
  };
}

function tinyFunctionIssue(functions: TinyFunction[]): RatedIssue[] {
  if (functions.length === 0) return [];
  const calls = sumOf(functions, (entry) => entry.calls);
  const share = sumOf(functions, (entry) => entry.share);
  const others = functions.length > 1 ? ` and ${formatCount(functions.length - 1, 'more function')}` : '';
  return [
    {
      kind: 'tinyFunction',
      count: functions.length,
      severity: 'warning',
      title: 'Tiny functions inflate the measurement',
      message:
        `${formatShare(share)} of all calls (${formatNumber(calls)}) go to ${functions[0].name}${others}, which ` +
        `${others ? 'take' : 'takes'} under ${formatSeconds(TINY_SECONDS)} a call. Recording such calls slows the ` +
        'program: filter them out and record again.',
    },
  ];
}

/** All that bears on how far the analysis can be trusted. */
export const healthLayer = defineLayer({
  name: 'health',
  needs: { counts: messageCountsLayer, clocks: clockLayer, tinyFunctions: tinyFunctionsLayer },
  stored: true,
  compute({ trace, options: { clockCorrection }, counts, clocks, tinyFunctions }): Health {
    const issues = [
      ...readingIssues(trace),
      ...matchingIssues(trace, counts),
      clockIssue(trace, clocks, clockCorrection),
      ...overrunningKernels(trace),
      ...tinyFunctionIssue(tinyFunctions),
    ];
    return {
      issues: issues
        .filter(({ count }) => count > 0)
        .sort((a, b) => Number(a.severity === 'note') - Number(b.severity === 'note')),
      messages: counts.matched,
      clocks: describeClocks(trace, clocks, clockCorrection),
      clockOffsets: Array.from(clocks.offsets, (ticks) => (clockCorrection ? trace.seconds(ticks) : 0)),
      tinyFunctions,
    };
  },
});
