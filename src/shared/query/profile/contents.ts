import { defineQuery } from '../../analysis/layer';
import { calledRegions } from '../../analysis/matching/call-roles';
import type { PageKind } from '../../index/directory';
import type { Trace } from '../../index/trace';
import type { Definitions, LocationIndex } from '../../trace/definitions';

export const hasDevices = ({ locations }: Definitions) => locations.some(({ kind }) => kind === 'stream');

function contentsOf(trace: Trace) {
  const { definitions } = trace;
  const called = calledRegions(trace);
  const hasRows = (kind: PageKind) =>
    definitions.locations.some((_, location) => {
      const { first, end } = trace.pagesOf(location, kind);
      return first < end;
    });
  /** A profiler records the sizes of all calls or of none, so a row's first page tells. */
  const hasSizes = (location: LocationIndex) => {
    const firstPage = <Name extends 'collectives' | 'sends'>(name: Name) => {
      const { first, end } = trace.pagesOf(location, name);
      const until = first < end ? trace.blockOf(location).pages.end[first] : -Infinity;
      return trace.withClock(null).read(name, location, -Infinity, until);
    };
    const { sent, received } = firstPage('collectives');
    return [sent, received, firstPage('sends').bytes].some((sizes) => sizes.some((bytes) => bytes > 0));
  };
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
    bandwidths:
      called.some(({ paradigm }) => paradigm === 'ccl') && definitions.locations.some((_, at) => hasSizes(at)),
  };
}

/** The kinds of data that only some traces hold. A profile has no `events`. */
export type TraceContent = keyof ReturnType<typeof contentsOf>;

/** Reads hardly any events, and needs no analysis. */
export const contents = defineQuery({
  needs: {},
  run: ({ trace }, _: Record<string, never>) => contentsOf(trace),
});
