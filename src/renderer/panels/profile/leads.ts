import type { Buckets } from '../../../shared/query/buckets';
import { rangeOfBuckets } from '../../../shared/query/buckets';
import type { CallPlace } from '../../../shared/query/profile/longest-call';
import type { QueryParameters } from '../../../shared/query/registry/queries';
import type { LocationIndex, Rank, TimeRange } from '../../../shared/trace/definitions';
import type { Selection } from '../../../shared/view/view';
import { attempt } from '../../store/app-store';
import type { Session } from '../../store/session';
import { placeOf } from '../../timeline/actions';
import { traceFacts } from '../../ui/use-trace';

// How a click in a chart leads to the timeline.

/** The first click only selects and scrolls: a zoom would change the numbers under the pointer. The second zooms. */
function lead(session: Session, selection: Selection, place: { range?: TimeRange; location?: LocationIndex }): void {
  const again = JSON.stringify(selection) === JSON.stringify(session.store.getState().selection);
  session.store.setState({ selection });
  session.reveal(again ? place : { location: place.location });
}

export function leadToCall(session: Session, { location, from, to, depth }: CallPlace): void {
  lead(session, { kind: 'call', location, time: (from + to) / 2, depth }, { range: { from, to }, location });
}

export function leadToLongestCall(session: Session, choice: QueryParameters<'longestCall'>): void {
  if (traceFacts(session).definitions.isProfile) return;
  attempt(async () => {
    const call = await session.query('longestCall', choice);
    if (call) leadToCall(session, call);
  });
}

/** Leads to the innermost call in the middle of a range, and zooms to the range. */
export function leadToStretch(session: Session, location: LocationIndex, range: TimeRange): void {
  const time = (range.from + range.to) / 2;
  attempt(async () => {
    const call = await session.query('callDetails', { location, time });
    lead(session, call ? { kind: 'call', location, time, depth: call.depth } : { kind: 'range', range }, {
      range,
      location,
    });
  });
}

export function leadToMessage(session: Session, location: LocationIndex, send: number): void {
  const selection = { kind: 'message', location, send } as const;
  attempt(async () => lead(session, selection, await placeOf(session, selection)));
}

export function leadToLocation(session: Session, location: LocationIndex): void {
  const { from, to } = session.store.getState().view.range;
  const time = (from + to) / 2;
  session.reveal({ location });
  if (traceFacts(session).definitions.isProfile) return;
  attempt(async () => {
    const call = await session.query('callDetails', { location, time });
    if (call) session.store.setState({ selection: { kind: 'call', location, time, depth: call.depth } });
  });
}

/** Scrolls to a single rank, and filters to several. */
export function leadToRanks(session: Session, ranks: Rank[]): void {
  const { processes } = traceFacts(session).definitions;
  if (ranks.length === 1) leadToLocation(session, processes[ranks[0]].firstLocation);
  else session.changeView({ ranks: ranks.length === processes.length ? null : ranks.toSorted((a, b) => a - b) });
}

/** Zooms in around a bucket. */
export function leadToBucket(session: Session, buckets: Buckets, bucket: number, rank?: Rank): void {
  const reach = Math.ceil(buckets.count / 20);
  const location = rank === undefined ? undefined : traceFacts(session).definitions.processes[rank].firstLocation;
  session.reveal({ range: rangeOfBuckets(buckets, bucket - reach, bucket + reach + 1), location });
}
