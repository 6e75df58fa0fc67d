import { Pin, PinOff } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useStore } from 'zustand';
import { waitMetrics } from '../../../shared/analysis/waits/metrics';
import { placementOf } from '../../../shared/analysis/waits/placement';
import { groupBy, sumOf } from '../../../shared/base/lists';
import type { QueryResult } from '../../../shared/query/registry/queries';
import { formatCount, formatSeconds, formatShare } from '../../../shared/text/format';
import { groupOf } from '../../../shared/view/palette';
import type { Selection } from '../../../shared/view/view';
import { runCommand } from '../../commands/commands';
import { Facts, FunctionName, IconButton, Name, Section, Swatch } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatMoment, Heading } from './heading';
import { SourceLines } from './source-lines';

type Props = PanelProps & { selection: Extract<Selection, { kind: 'call' }> };
type Call = NonNullable<QueryResult<'callDetails'>>;

const MOST_CALLERS = 40;

/** `children` follow the call's own figures. */
export function CallDetails({ session, selection, children }: Props & { children: ReactNode }) {
  const { location, time, depth } = selection;
  const { regions } = useTrace(session).definitions;
  return (
    <Answered answer={useQuery(session, 'callDetails', { location, time, depth })}>
      {(call) =>
        call === null ? (
          <Empty>No function is running at this place.</Empty>
        ) : (
          <>
            <Figures session={session} selection={selection} call={call} />
            {children}
            {call.attributes.length > 0 && (
              <Section title="Attributes">
                <Facts facts={attributeFacts(call)} />
              </Section>
            )}
            <Callers session={session} selection={selection} call={call} />
            <SourceLines session={session} region={regions[call.region]} />
          </>
        )
      }
    </Answered>
  );
}

/** An attribute may be recorded on both entering and leaving. */
function attributeFacts({ attributes }: Call): Record<string, string> {
  const groups = groupBy(attributes, ({ name }) => name);
  return Object.fromEntries(groups.map((own) => [own[0].name, own.map(({ value }) => String(value)).join(', ')]));
}

function Figures({ session, selection, call }: Props & { call: Call }) {
  const trace = useTrace(session);
  const { regions, locations, processes, system } = trace.definitions;
  const region = regions[call.region];
  const { rank } = locations[selection.location];
  const placement = useMemo(() => placementOf(trace.definitions), [trace.definitions]);
  const node = placement && system[processes[rank].node];
  const isPinned = useStore(session.store, (state) => state.view.pinned.includes(rank));
  const duration = call.end - call.start;
  const part = (ticks: number) =>
    formatSeconds(trace.seconds(ticks)) + (duration > 0 ? ` (${formatShare(ticks / duration)})` : '');
  const waited = sumOf(call.waits, (wait) => wait.ticks);
  const waitCount = sumOf(call.waits, (wait) => wait.count);
  return (
    <Section>
      <Heading title={region.name} colour={usePalette(session).region(region)}>
        <IconButton
          icon={isPinned ? PinOff : Pin}
          label={`${isPinned ? 'Unpin' : 'Pin'} rank ${trace.rankNumber(rank)} (P)`}
          onClick={() => runCommand('pin')}
        />
      </Heading>
      <Facts
        facts={{
          Where: <Name>{trace.locationName(selection.location) + (node ? ` on ${node.name}` : '')}</Name>,
          Duration: <strong>{formatSeconds(trace.seconds(duration))}</strong>,
          Exclusive: call.exclusive < duration ? part(call.exclusive) : null,
          Waiting: waited > 0 ? part(waited) + (waitCount > 1 ? ` in ${formatCount(waitCount, 'wait')}` : '') : null,
          // A single wait has a section of its own.
          ...(waitCount > 1 &&
            Object.fromEntries(call.waits.map(({ pattern, ticks }) => [waitMetrics[pattern].label, part(ticks)]))),
          Start: formatMoment(call.start, trace),
          End: formatMoment(call.end, trace),
          Group: groupOf(region),
        }}
      />
      {call.unfinished && <p className="warning">It never returned, so it ends with the last event of its row.</p>}
      {call.resumed && <p className="muted">This continues a call that began earlier.</p>}
    </Section>
  );
}

function Callers({ session, selection, call }: Props & { call: Call }) {
  const { regions } = useTrace(session).definitions;
  const palette = usePalette(session);
  const callers = call.path
    .slice(0, -1)
    .map((region, at) => ({ region: regions[region], depth: at + 1 }))
    .reverse();
  if (callers.length === 0) return null;
  return (
    <Section title="Called from">
      <div>
        {callers.slice(0, MOST_CALLERS).map(({ region, depth }) => (
          <button
            key={depth}
            type="button"
            className="list-line"
            onClick={() => session.store.setState({ selection: { ...selection, depth } })}
          >
            <Swatch colour={palette.region(region)} />
            <FunctionName>{region.name}</FunctionName>
          </button>
        ))}
      </div>
      {callers.length > MOST_CALLERS && (
        <p className="muted">and {formatCount(callers.length - MOST_CALLERS, 'more caller')}</p>
      )}
    </Section>
  );
}
