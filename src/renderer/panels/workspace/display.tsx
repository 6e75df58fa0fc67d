import { useState } from 'react';
import { useStore } from 'zustand';
import { InputError } from '../../../shared/base/input-error';
import type { RankMetric } from '../../../shared/query/timeline/rank-times';
import { NONE } from '../../../shared/trace/definitions';
import { formatRanks, rankNumbers } from '../../../shared/trace/rank-numbers';
import type { MessageFilter } from '../../../shared/view/view';
import { attempt, openPanel } from '../../store/app-store';
import { Button, Section, Select, TextField } from '../../ui/controls';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { ColourBy } from './colour-by';
import { bytesFrom, ranksFrom, tagFrom } from './filter-text';

export default function Display({ session }: PanelProps) {
  return (
    <div className="scroll">
      <Rows session={session} />
      <Section title="Functions">
        <ColourBy session={session} />
        <div className="row">
          <Button onClick={() => openPanel('colours')}>Hide or recolour functions…</Button>
        </div>
      </Section>
      <Messages session={session} />
    </div>
  );
}

const metricTitles: Record<RankMetric, string> = {
  computation: 'most computation',
  runtime: 'most runtime time',
  waiting: 'most waiting',
};

function Rows({ session }: PanelProps) {
  const { definitions } = useTrace(session);
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const pinned = useStore(session.store, (state) => state.view.pinned);
  const order = useStore(session.store, (state) => state.view.order);
  const [sorting, setSorting] = useState<RankMetric | null>(null);

  const sortBy = async (metric: RankMetric) => {
    setSorting(metric);
    const { range } = session.store.getState().view;
    const times = await session.query('rankTimes', { metric, range }).finally(() => setSorting(null));
    const sorted = Array.from(times.keys()).sort((a, b) => times[b] - times[a]);
    session.changeView({ order: { by: 'list', ranks: sorted, label: metricTitles[metric] }, topRow: 0 });
  };
  const metrics = Object.entries(metricTitles) as [RankMetric, string][];
  const metric = order.by === 'list' ? metrics.find(([, title]) => title === order.label)?.[0] : undefined;
  return (
    <Section title="Rows">
      <TextField
        label="Ranks"
        placeholder="All, or such as 0-3,8"
        value={formatRanks(rankNumbers(definitions, ranks ?? []))}
        onChange={(text) => session.changeView({ ranks: ranksFrom(text, definitions), topRow: 0 })}
      />
      <TextField
        label="Pinned ranks"
        placeholder="None"
        value={formatRanks(rankNumbers(definitions, pinned))}
        onChange={(text) => session.changeView({ pinned: ranksFrom(text, definitions) ?? [] })}
      />
      <Select<'rank' | 'node' | 'list' | RankMetric>
        label="Order"
        value={sorting ?? metric ?? order.by}
        options={[
          ['rank', 'By rank'],
          ['node', 'By node'],
          ...metrics.map(([metric, title]) => [metric, `By ${title}`] as const),
          ...(order.by === 'list' && !metric ? [['list', order.label] as const] : []),
        ]}
        onChange={(by) => {
          if (by === 'rank' || by === 'node') session.changeView({ order: { by } });
          else if (by !== 'list') attempt(() => sortBy(by));
        }}
      />
      {metric && (
        <p className="muted">
          The rows are sorted by the range that was visible when you chose the order, so they do not move while you
          zoom.{' '}
          <button type="button" className="link" onClick={() => attempt(() => sortBy(metric))}>
            Sort again
          </button>
        </p>
      )}
    </Section>
  );
}

function Messages({ session }: PanelProps) {
  const { communicators } = useTrace(session).definitions;
  const filter = useStore(session.store, (state) => state.view.messageFilter);
  const change = (conditions: MessageFilter) => {
    const { leastBytes = 0, mostBytes = Infinity } = { ...filter, ...conditions };
    if (leastBytes > mostBytes)
      throw new InputError('The smallest size is above the largest size, so no message would be shown.');
    const set = Object.entries({ ...filter, ...conditions }).filter(([, value]) => value !== undefined);
    session.changeView({ messageFilter: Object.fromEntries(set) });
  };
  const sizeText = (bytes?: number) => (bytes === undefined ? '' : `${bytes.toLocaleString('en-US')} B`);
  return (
    <Section title="Messages">
      <Select
        label="Communicator"
        value={filter.communicator ?? NONE}
        options={[
          [NONE, 'All'],
          ...communicators.flatMap(({ name, kind }, index) =>
            kind === 'threads' ? [] : [[index, name || `Communicator ${index}`] as const],
          ),
        ]}
        onChange={(index) => change({ communicator: index === NONE ? undefined : index })}
      />
      <TextField
        label="Tag"
        placeholder="Any"
        value={String(filter.tag ?? '')}
        onChange={(text) => change({ tag: tagFrom(text) })}
      />
      <TextField
        label="At least"
        placeholder="Any size, or such as 64 KiB"
        value={sizeText(filter.leastBytes)}
        onChange={(text) => change({ leastBytes: bytesFrom(text) })}
      />
      <TextField
        label="At most"
        placeholder="Any size"
        value={sizeText(filter.mostBytes)}
        onChange={(text) => change({ mostBytes: bytesFrom(text) })}
      />
    </Section>
  );
}
