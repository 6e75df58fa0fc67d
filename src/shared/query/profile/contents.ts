import { defineQuery } from '../../analysis/layer';
import { calledRegions } from '../../analysis/matching/call-roles';
import type { PageKind } from '../../index/directory';
import type { Trace } from '../../index/trace';
import type { Definitions } from '../../trace/definitions';

export const hasDevices = ({ locations }: Definitions) => locations.some(({ kind }) => kind === 'stream');

function contentsOf(trace: Trace) {
  const { definitions } = trace;
  const called = calledRegions(trace);
  const hasRows = (kind: PageKind) =>
    definitions.locations.some((_, location) => {
      const { first, end } = trace.pagesOf(location, kind);
      return first < end;
    });
  return {
    events: !definitions.isProfile,
    messages: hasRows('sends') || hasRows('receives'),
    collectives: hasRows('collectives'),
    oneSided: definitions.windows.length > 0 && hasRows('records'),
    io: called.some(({ role, paradigm }) => role === 'file' || paradigm === 'io'),
    counters: definitions.counters.length > 0,
    markers: definitions.markers.length > 0,
    tasks: called.some(({ role }) => role === 'task' || role === 'taskCreate'),
    devices: hasDevices(definitions),
  };
}

/** The kinds of data that only some traces hold. A profile has no `events`. */
export type TraceContent = keyof ReturnType<typeof contentsOf>;

/** Reads no event, and so needs no analysis. */
export const contents = defineQuery({
  needs: {},
  run: ({ trace }, _: Record<string, never>) => contentsOf(trace),
});
