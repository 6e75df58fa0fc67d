import { useApp } from '../store/app-store';
import { panBy, scrollBy, showMainPhase, showWholeRun, stepHistory, zoomBy } from '../store/navigation';
import type { Session } from '../store/session';
import { fitSelection, moveSelection } from '../timeline/actions';
import { showIteration, stepIteration } from '../timeline/iterations';
import { stepTab } from '../workspace/tabs';
import { type Command, traceCommand } from './command';

function go(
  section: string,
  id: string,
  title: string,
  keys: string[],
  run: (session: Session) => unknown,
  enabled?: (session: Session) => boolean,
): Command {
  return traceCommand({ menu: 'Go', section, id, title, keys, run, enabled });
}

const hasSelection = (session: Session) => session.store.getState().selection !== null;
const scrollPages = (pages: number) => (session: Session) =>
  scrollBy(session, pages * session.store.getState().plot.height * 0.9);
const historyStep = (id: 'back' | 'forward', title: string, keys: string[]) =>
  go(
    'history',
    id,
    title,
    keys,
    (session) => stepHistory(session, id),
    (session) => session.store.getState().history[id].length > 0,
  );
const selectionStep = (direction: Parameters<typeof moveSelection>[1], title: string, key: string): Command => ({
  ...go('selection', `select:${direction}`, title, [key], (session) => moveSelection(session, direction)),
  submenu: 'Select',
});
const tabStep = (step: 1 | -1, id: string, title: string, keys: string[]): Command => ({
  id,
  title,
  menu: 'Go',
  section: 'tabs',
  keys,
  enabled: () => useApp.getState().tabs.length > 1,
  run: () => stepTab(step),
});

export const goCommands: Command[] = [
  go('zoom', 'zoom-in', 'Zoom in', ['Plus', '='], (session) => zoomBy(session, 2)),
  go('zoom', 'zoom-out', 'Zoom out', ['-'], (session) => zoomBy(session, 0.5)),
  go('zoom', 'main-phase', 'From MPI_Init to MPI_Finalize', ['0'], showMainPhase),
  go('zoom', 'whole-run', 'The whole run', ['Shift+F'], showWholeRun),
  go('iterations', 'typical-iteration', 'A typical iteration', ['I'], (session) => showIteration(session, 'typical')),
  go('iterations', 'slowest-iteration', 'The slowest iteration', ['Shift+I'], (session) =>
    showIteration(session, 'slowest'),
  ),
  go('iterations', 'previous-iteration', 'The iteration before', ['J'], (session) => stepIteration(session, -1)),
  go('iterations', 'next-iteration', 'The iteration after', ['K'], (session) => stepIteration(session, 1)),
  go('pan', 'earlier', 'Earlier', ['Shift+Left'], (session) => panBy(session, -0.25)),
  go('pan', 'later', 'Later', ['Shift+Right'], (session) => panBy(session, 0.25)),
  go('pan', 'rows-up', 'Rows above', ['PageUp'], scrollPages(-1)),
  go('pan', 'rows-down', 'Rows below', ['PageDown'], scrollPages(1)),
  historyStep('back', 'Previous zoom', ['Alt+Left', 'Backspace']),
  historyStep('forward', 'Next zoom', ['Alt+Right']),
  go('selection', 'fit-selection', 'Fit the selection', ['F'], fitSelection, hasSelection),
  selectionStep('previous', 'The call before', 'Left'),
  selectionStep('next', 'The call after', 'Right'),
  selectionStep('up', 'The call above', 'Up'),
  selectionStep('down', 'The call below', 'Down'),
  {
    ...go('selection', 'select:range', 'The visible range', ['M'], ({ store }) =>
      store.setState(({ view }) => ({ selection: { kind: 'range', range: view.range } })),
    ),
    submenu: 'Select',
  },
  go('selection', 'deselect', 'Clear the selection', ['Escape'], ({ store }) =>
    store.setState({ selection: null, trail: null, caption: null }),
  ),
  tabStep(1, 'next-tab', 'Next trace', [']', 'Ctrl+Tab']),
  tabStep(-1, 'previous-tab', 'Previous trace', ['[', 'Ctrl+Shift+Tab']),
];
