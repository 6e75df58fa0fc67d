import { useStore } from 'zustand';
import { changeOf, formatChange } from '../../../shared/query/compare/wording';
import { formatSeconds } from '../../../shared/text/format';
import { useApp } from '../../store/app-store';
import { Button, Facts, Name, Section } from '../../ui/controls';
import { useTask } from '../../ui/use-query';
import type { PanelProps } from '../panel';
import { showBoth } from './actions';
import { activePair, alignByHand, offsetOf, type Pair, usePreferences } from './comparison';

export default function Twin({ session }: PanelProps) {
  const pair = useApp(activePair);
  return pair && <TwinOfCall pair={pair} session={session} />;
}

function TwinOfCall({ pair, session }: PanelProps & { pair: Pair }) {
  const selection = useStore(session.store, (state) => state.selection);
  const names = usePreferences((state) => state.names) ?? [];
  useStore(pair.store, (state) => state.offset ?? state.startOffset);
  const side = pair.sessions[0] === session ? 0 : 1;
  const asked = selection?.kind === 'call' ? ({ ...selection, side, names } as const) : null;
  const { data: twin, loading, error } = useTask(pair.sessions, 'twinOfCall', asked);
  if (!asked) return null;
  const other = 'BA'[side];
  if (!twin)
    return (
      <Section title={`Twin in ${other}`}>
        <p className="muted">
          {error ?? (loading ? 'Looking for it…' : `Run ${other} has no row that matches this one.`)}
        </p>
      </Section>
    );
  const places = { start: twin.start, seconds: twin.seconds };
  return (
    <div aria-busy={loading}>
      <Section title={`Twin in ${other}`}>
        {!twin.call && (
          <p className="muted">
            Run {other} makes no such call. These figures are for its time between the calls before and after.
          </p>
        )}
        <Facts
          facts={{
            Function: twin.call && <Name>{twin.call.name}</Name>,
            Duration: formatSeconds(twin.seconds[1 - side]),
            'B − A': formatChange(changeOf(twin.seconds)),
            'B is late by': formatChange(changeOf(twin.start) - offsetOf(pair)),
          }}
        />
        <div className="row">
          <Button onClick={() => showBoth(pair, places)}>Show both</Button>
          <Button onClick={() => alignByHand(pair, changeOf(twin.start))}>Align here</Button>
        </div>
      </Section>
    </div>
  );
}
