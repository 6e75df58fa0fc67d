import { Maximize2, Redo2, SlidersHorizontal, TriangleAlert, Undo2, X } from 'lucide-react';
import { useStore } from 'zustand';
import { formatCount, formatSeconds } from '../../shared/text/format';
import { paletteOf } from '../../shared/view/palette';
import type { View } from '../../shared/view/view';
import { runCommand } from '../commands/commands';
import { overlays, toggleOverlay } from '../commands/view-commands';
import type { PanelProps } from '../panels/panel';
import { activeTab, isIndexed, openPanel } from '../store/app-store';
import { Button, IconButton, Name } from '../ui/controls';
import { Guard } from '../ui/guard';
import { Spinner } from '../ui/spinner';
import { useTheme } from '../ui/theme';
import { closeTab } from '../workspace/tabs';
import { areas } from './panels';

const extras = areas.flatMap((area) => area.toolbar ?? []).map((Extra, key) => ({ Extra, key }));

export function Toolbar({ session }: PanelProps) {
  const phase = useStore(session.store, (state) => state.status.phase);
  const indexed = useStore(session.store, isIndexed);
  const warning = useStore(session.store, (state) => state.warning);
  const isProfile = useStore(session.store, (state) => state.definitions?.isProfile);
  if (phase === 'failed') return null;
  return (
    <>
      <div className="toolbar">
        <Summary session={session} />
        {phase === 'indexing' && <Progress session={session} />}
        {phase === 'analysing' && (
          <span className="status" role="status">
            <Spinner /> Analysing…
          </span>
        )}
        {indexed && !isProfile && <History session={session} />}
        {indexed &&
          extras.map(({ Extra, key }) => (
            <Guard key={key} waiting={null}>
              <Extra session={session} />
            </Guard>
          ))}
        <ActiveFilters session={session} />
        {!isProfile && <OverlaySwitches session={session} />}
        <IconButton icon={SlidersHorizontal} label="Rows, filters and colours" onClick={() => openPanel('display')} />
      </div>
      {warning && (
        <div className="banner" role="status">
          <TriangleAlert size={14} />
          <p className="spacer">{warning}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => session.store.setState({ warning: null })} />
        </div>
      )}
    </>
  );
}

function Summary({ session }: PanelProps) {
  const definitions = useStore(session.store, (state) => state.definitions);
  const whole = useStore(session.store, (state) => (isIndexed(state) ? state.extent?.whole : null));
  if (!definitions) return null;
  const { processes, locations, ticksPerSecond } = definitions;
  const parts = [
    formatCount(processes.length, 'rank'),
    locations.length > processes.length && formatCount(locations.length, 'location'),
    definitions.isProfile ? 'profile' : whole && formatSeconds((whole.to - whole.from) / ticksPerSecond),
  ];
  return <span className="summary">{parts.filter(Boolean).join(' · ')}</span>;
}

function Progress({ session }: PanelProps) {
  const percent = useStore(session.store, ({ status }) =>
    Math.floor(status.phase === 'indexing' ? status.fraction * 100 : 100),
  );
  const cancel = () => {
    const tab = activeTab();
    if (tab) closeTab(tab);
  };
  return (
    <span className="status">
      <progress aria-label="Indexing" max={100} value={percent} />
      <span className="percent">Indexing, {percent}%</span>
      <Button onClick={cancel}>Cancel</Button>
    </span>
  );
}

function History({ session }: PanelProps) {
  const history = useStore(session.store, (state) => state.history);
  return (
    <span className="button-group">
      <IconButton
        icon={Undo2}
        label="Previous zoom"
        disabled={history.back.length === 0}
        onClick={() => runCommand('back')}
      />
      <IconButton
        icon={Redo2}
        label="Next zoom"
        disabled={history.forward.length === 0}
        onClick={() => runCommand('forward')}
      />
      <IconButton icon={Maximize2} label="Zoom out fully" onClick={() => runCommand('whole-run')} />
    </span>
  );
}

/** A filter outlives a restart, so each one that is on stays in sight. */
function ActiveFilters({ session }: PanelProps) {
  const ranks = useStore(session.store, (state) => state.view.ranks);
  const hidden = useStore(session.store, (state) => state.view.hiddenFunctions);
  const messageFilter = useStore(session.store, (state) => state.view.messageFilter);
  const order = useStore(session.store, (state) => state.view.order);
  const filters: [label: string | false | null, lift: Partial<View>][] = [
    [ranks && `Only ${formatCount(ranks.length, 'rank')}`, { ranks: null }],
    [hidden.length > 0 && `${formatCount(hidden.length, 'function')} hidden`, { hiddenFunctions: [] }],
    [Object.values(messageFilter).some((value) => value !== undefined) && 'Messages filtered', { messageFilter: {} }],
    [order.by === 'list' && `Order: ${order.label}`, { order: { by: 'rank' } }],
  ];
  return (
    <span className="active-filters">
      {filters.map(
        ([label, lift]) =>
          label && (
            <button key={label} type="button" className="chip" onClick={() => session.changeView(lift)}>
              <Name title={`${label}. Click to undo.`}>{label}</Name>
              <X size={11} />
            </button>
          ),
      )}
    </span>
  );
}

function OverlaySwitches({ session }: PanelProps) {
  const shown = useStore(session.store, (state) => state.view.overlays);
  const palette = paletteOf(useTheme());
  return (
    <span className="button-group">
      {overlays.map(({ overlay, title, ink }, at) => (
        <button
          key={overlay}
          type="button"
          role="switch"
          className="quiet-button switch"
          aria-checked={shown[overlay]}
          title={`Show or hide with the key ${at + 1}`}
          onClick={() => toggleOverlay(session, overlay)}
        >
          <i style={{ color: palette[ink] }} />
          {title}
        </button>
      ))}
    </span>
  );
}
