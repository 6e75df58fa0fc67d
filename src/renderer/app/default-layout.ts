import type { SerializedDockview } from 'dockview-react';
import { clamp } from '../../shared/base/numbers';
import type { Job, Panel } from '../panels/panel';

export const STAGE = 'timeline';
export const SELECTION = 'selection';

export const sideWidth = () => Math.round(clamp(innerWidth * 0.22, 330, 480));
export const bottomHeight = () => Math.round(clamp(innerHeight * 0.28, 210, 400));

export const leastSizeOf = (id: string) => ({ minimumWidth: 200, minimumHeight: id === SELECTION ? 56 : 80 });

type GridNode = SerializedDockview['grid']['root'];

const branch = (size: number, ...children: (GridNode | null)[]): GridNode[] => {
  const data = children.filter((child) => child !== null);
  return data.length > 0 ? [{ type: 'branch', size, data }] : [];
};

/** The timeline with `members` below and beside it. All jobs have one geometry, so a change of job redraws nothing. */
export function defaultLayout(job: Job, members: Panel[], width: number, height: number): SerializedDockview {
  const tabs = (id: string, size: number, belongs: (panel: Panel) => boolean): GridNode | null => {
    const leads = (panel: Panel) => Number(panel.leads?.includes(job) ?? false);
    const views = members
      .filter(belongs)
      .sort((a, b) => leads(b) - leads(a))
      .map((panel) => panel.id);
    return views.length > 0 ? { type: 'leaf', size, data: { id, views, activeView: views[0] } } : null;
  };
  const stage: GridNode = {
    type: 'leaf',
    size: height - bottomHeight(),
    data: { id: 'stage', views: [STAGE], activeView: STAGE, locked: true, hideHeader: true },
  };
  const columns = [
    ...branch(
      width - sideWidth(),
      stage,
      tabs('below', bottomHeight(), ({ place }) => place === 'below'),
    ),
    ...branch(
      sideWidth(),
      tabs('right', height / 2, ({ id, place }) => place === 'right' && id !== SELECTION),
      // It has a group of its own, so that it is in sight whichever panel the user works in.
      tabs('selected', height / 2, ({ id }) => id === SELECTION),
    ),
  ];
  return {
    grid: {
      root: { type: 'branch', size: height, data: columns },
      width,
      height,
      orientation: 'HORIZONTAL' as SerializedDockview['grid']['orientation'],
    },
    panels: {
      [STAGE]: { id: STAGE, title: 'Timeline', contentComponent: 'stage', minimumWidth: 320, minimumHeight: 160 },
      ...Object.fromEntries(
        members.map(({ id, title }) => [id, { id, title, contentComponent: 'panel', ...leastSizeOf(id) }]),
      ),
    },
    activeGroup: 'stage',
  };
}
