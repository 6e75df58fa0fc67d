import type { Inks } from '../../shared/view/palette';
import type { View } from '../../shared/view/view';
import { fitRows, scaleRows } from '../store/navigation';
import type { Session } from '../store/session';
import { unfoldSelection } from '../timeline/actions';
import { useThemeChoice } from '../ui/theme';
import { traceFacts } from '../ui/use-trace';
import { memoryOf } from '../workspace/trace-memory';
import { resetView, undoReplacedView } from '../workspace/view-files';
import { type Command, traceCommand } from './command';

type Overlay = keyof View['overlays'];

export const overlays: { overlay: Overlay; title: string; ink: keyof Inks }[] = [
  { overlay: 'waits', title: 'Waits', ink: 'wait' },
  { overlay: 'waves', title: 'Waves', ink: 'wave' },
  { overlay: 'criticalPath', title: 'Critical path', ink: 'criticalPath' },
  { overlay: 'messages', title: 'Messages', ink: 'message' },
  { overlay: 'collectives', title: 'Collectives', ink: 'collective' },
];

const viewOf = (session: Session) => session.store.getState().view;

export function toggleOverlay(session: Session, overlay: Overlay): void {
  const shown = viewOf(session).overlays;
  session.changeView({ overlays: { ...shown, [overlay]: !shown[overlay] } });
}

function toggled<Item>(list: Item[], item: Item): Item[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

function selectedRank(session: Session): number | null {
  const { selection } = session.store.getState();
  return selection && 'location' in selection
    ? traceFacts(session).definitions.locations[selection.location].rank
    : null;
}

const rows = { menu: 'View', section: 'rows' } as const;
const ROW_STEP = 1.5;

export const viewCommands: Command[] = [
  ...overlays.map(({ overlay, title }, at) =>
    traceCommand({
      id: `overlay:${overlay}`,
      title: `Show ${title.toLowerCase()}`,
      menu: 'View',
      keys: [String(at + 1)],
      checked: (session) => viewOf(session).overlays[overlay],
      run: (session) => toggleOverlay(session, overlay),
    }),
  ),
  traceCommand({
    ...rows,
    id: 'taller-rows',
    title: 'Taller rows',
    keys: ['Alt+Up'],
    run: (session) => scaleRows(session, ROW_STEP),
  }),
  traceCommand({
    ...rows,
    id: 'lower-rows',
    title: 'Lower rows',
    keys: ['Alt+Down'],
    run: (session) => scaleRows(session, 1 / ROW_STEP),
  }),
  traceCommand({ ...rows, id: 'fit-rows', title: 'Fit all rows', keys: ['R'], run: fitRows }),
  traceCommand({
    ...rows,
    id: 'unfold',
    title: 'Unfold or fold the selected row',
    keys: ['U'],
    enabled: (session) => selectedRank(session) !== null,
    run: unfoldSelection,
  }),
  traceCommand({
    ...rows,
    id: 'pin',
    title: 'Pin or unpin the selected rank',
    keys: ['P'],
    enabled: (session) => selectedRank(session) !== null,
    run: (session) => session.changeView({ pinned: toggled(viewOf(session).pinned, selectedRank(session) as number) }),
  }),
  ...(['function', 'group', 'waiting'] as const).map((by) =>
    traceCommand({
      id: `colour-by:${by}`,
      title: by[0].toUpperCase() + by.slice(1),
      menu: 'View',
      section: 'looks',
      submenu: 'Colour by',
      checked: (session) => viewOf(session).colourBy.by === by,
      run: (session) => session.changeView({ colourBy: { by } }),
    }),
  ),
  ...(
    Object.entries({ system: 'As the system', light: 'Light', dark: 'Dark' }) as ['system' | 'light' | 'dark', string][]
  ).map(
    ([choice, title]): Command => ({
      id: `theme:${choice}`,
      title,
      menu: 'View',
      section: 'looks',
      submenu: 'Theme',
      checked: () => useThemeChoice.getState().choice === choice,
      run: () => useThemeChoice.setState({ choice }),
    }),
  ),
  traceCommand({ id: 'reset-view', title: 'Reset the view', menu: 'View', section: 'looks', run: resetView }),
  traceCommand({
    id: 'undo-view',
    title: 'Undo a saved view or a reset',
    menu: 'View',
    section: 'looks',
    enabled: (session) => memoryOf(session).replacedViews.length > 0,
    run: undoReplacedView,
  }),
];
