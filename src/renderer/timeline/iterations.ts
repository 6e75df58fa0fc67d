import type { IterationChoice, IterationSpan } from '../../shared/query/timeline/iteration-spans';
import { formatCount, formatSeconds } from '../../shared/text/format';
import { notify } from '../store/app-store';
import { showRange } from '../store/navigation';
import type { Session } from '../store/session';
import { traceFacts } from '../ui/use-trace';

/** The last one gone to. Stepping stays with its rank. */
const visited = new WeakMap<Session, IterationSpan>();

async function goTo(session: Session, choice: IterationChoice): Promise<IterationSpan | null> {
  const found = await session.query('iterationSpan', { ...choice, ranks: session.store.getState().view.ranks });
  if (typeof found === 'string') {
    notify(found, 'info');
    return null;
  }
  const { index, count, rank, range } = found;
  const { seconds, rankNumber } = traceFacts(session);
  const length = formatSeconds(seconds(range.to - range.from));
  const remark = {
    typical: `, which is typical of the ${formatCount(count, 'iteration')}`,
    slowest: `, the longest of ${count} iterations`,
    beside: '',
  };
  const text = `Iteration ${index} took ${length} on rank ${rankNumber(rank)}${remark[choice.which]}`;
  session.store.setState({ caption: { text, range } });
  visited.set(session, found);
  return found;
}

export async function showIteration(session: Session, which: 'typical' | 'slowest'): Promise<void> {
  const found = await goTo(session, { which });
  if (found) session.reveal(found);
}

/** Keeps the zoom, and shows the same part of the next or the previous iteration. */
export async function stepIteration(session: Session, step: -1 | 1): Promise<void> {
  const { range } = session.store.getState().view;
  const last = visited.get(session);
  const isInView = last && last.range.from < range.to && last.range.to > range.from;
  const place = {
    which: 'beside',
    rank: last?.rank ?? null,
    time: isInView ? last.range.from : (range.from + range.to) / 2,
  } as const;
  const here = isInView ? last : await goTo(session, { ...place, step: 0 });
  const next = here && (await goTo(session, { ...place, step }));
  if (!next) return;
  const shift = next.range.from - here.range.from;
  showRange(session, { from: range.from + shift, to: range.to + shift }, 'gesture');
}
