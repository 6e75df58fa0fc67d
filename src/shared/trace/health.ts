/** Something wrong with a trace, or done to it, that bears on how far its analysis can be trusted. */
export interface HealthIssue {
  kind: string;
  count: number;
  message: string;
}

/** The defects that reading can meet, each with what it means for the user. */
const explanations = {
  missingFile: 'Event files are missing, so their threads have no events.',
  missingRank:
    'The run had more ranks than the trace holds. Waiting for the missing ranks cannot be measured or explained.',
  unreadableFile:
    'The files of some ranks are empty or hold no events, so these ranks are missing. Copy or record them again.',
  separateTimes:
    'The files were read as ranks of one run, but no two of them overlap in time. If they are separate runs, open one of them.',
  severalRuns:
    'Files of one rank come from different processes, so the folder holds several runs. They are shown one after another. Give each run a folder of its own.',
  missingLabels:
    'The .pcf file that names the functions and counters is missing or empty, so many have only a number. Copy it beside the .prv file.',
  missingDefinitions:
    'The definition (.def) files of some threads are missing, so their names and times may be wrong. Copy the whole archive.',
  truncatedFile: 'The trace is cut short. The events before the cut were kept.',
  damagedRecord: 'Damaged records were skipped.',
  eventWithoutTime: 'Some events have a time of 0 or less, long before the run began. They were left out.',
  undefinedReference: 'Some events refer to something that the trace does not define.',
  unfinishedCall: 'Some calls never returned. They are taken to end at the last event of their thread.',
  unbalancedLeave: 'Some calls are not properly nested: one ended before a call that it had made.',
  timeRanBackwards:
    'Some events have an earlier time than the event before them. They were given the time of that event.',
  bufferFlush: 'The tracer stalled to write its buffer, which disturbs the run. A larger buffer avoids this.',
  lostPacket: 'The tracer lost data, and the events that depend on it were left out. A larger buffer avoids this.',
  unmatchedLink: 'Some links have only a start or only an end. They were left out.',
  inferredMessage: 'The file does not name the senders of messages; they were inferred from the times.',
  inferredCollective: 'The file does not say which ranks share a collective; that was inferred from order and times.',
  unpairedKernel: 'Kernels that send or receive have no partner in the trace. Waiting in them cannot be measured.',
  wholeGraph:
    'CUDA graphs were recorded without their kernels, so the whole time of a graph counts as computing, including its communication and its idle time. Record with --cuda-graph-trace=node.',
  alignedByStart:
    'The machines share no clock, so idlewave assumes that their processes started together. It can correct this only where the trace shows communication between them.',
  pauseLeftOut:
    'The profiler recorded in several cycles. The pauses between them were left out, so events after a pause are shown earlier than they happened.',
  tooManyOverlaps: 'Some calls overlap too many others to be shown. They were left out.',
  argumentsLeftOut:
    'The trace is large, so the details of calls do not list their arguments. The analysis is complete.',
} as const;

export type DefectKind = keyof typeof explanations;

/** The words before the place, for the kinds whose place is not the first of several. */
const leadIns: Partial<Record<DefectKind, string>> = { missingRank: 'The trace lacks' };

/** A count for each kind of defect, with the place of the first. It gets into reports, so it must name no folder. */
export type Defects = Partial<Record<DefectKind, { count: number; first: string }>>;

export function addDefect(defects: Defects, kind: DefectKind, where: string, count = 1): void {
  defects[kind] ??= { count: 0, first: where };
  defects[kind].count += count;
}

export function mergeDefects(parts: Defects[]): Defects {
  const all: Defects = {};
  for (const part of parts)
    for (const [kind, { first, count }] of Object.entries(part)) addDefect(all, kind as DefectKind, first, count);
  return all;
}

export function describeDefects(parts: Defects[]): HealthIssue[] {
  const all = mergeDefects(parts);
  return (Object.keys(explanations) as DefectKind[]).flatMap((kind) => {
    const found = all[kind];
    return found
      ? { kind, count: found.count, message: `${explanations[kind]} ${leadIns[kind] ?? 'First:'} ${found.first}.` }
      : [];
  });
}
