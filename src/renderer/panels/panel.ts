import { type ComponentType, createContext } from 'react';
import type { TraceContent } from '../../shared/query/profile/contents';
import type { Command } from '../commands/command';
import type { Session } from '../store/session';

/** The trace is indexed by the time a panel is shown, and another trace gets a fresh panel. */
export interface PanelProps {
  session: Session;
}

/** The submenus of the Panels menu. For a profile, only the panels of Overview, Time, Models and Workspace are shown. */
export const panelGroups = [
  'Overview',
  'Time',
  'Communication',
  'Waiting',
  'Waves',
  'What if',
  'Models',
  'Workspace',
] as const;

/** What a user sets out to do. Each has a layout, made of the panels that name it. */
export const jobs = { diagnose: 'Diagnose', communicate: 'Communication', gpu: 'GPU', compare: 'Compare' } as const;
export type Job = keyof typeof jobs;

export type Panel = {
  id: string;
  /** One or two words: it is the tab's label. */
  title: string;
  group: (typeof panelGroups)[number];
  /** Where it opens: `right` is about 340 pixels wide, `below` about 220 high. */
  place: 'right' | 'below';
  /** For a panel `below` that is of no use with less: opening it makes its place at least this many pixels high. */
  height?: number;
  /** The layouts that it is part of. It is in front of its neighbours in those that it `leads`. */
  jobs?: Job[];
  leads?: Job[];
  /** It is set aside for a trace that lacks this. `pair` is a second run in the tab. */
  needs?: TraceContent | 'pair';
} & (
  | { standalone?: false; component: ComponentType<PanelProps> }
  /** Works with no trace open. */
  | { standalone: true; component: ComponentType<{ session: Session | null }> }
);

/** All that one folder adds to the window. Components are wrapped in React's `lazy`. */
export interface Area {
  panels: Panel[];
  commands: Command[];
  /** Shown in the toolbar above the timeline. */
  toolbar?: ComponentType<PanelProps>[];
  /** Sections of the Selection panel. Each renders nothing for a selection that it has no word on. */
  details?: ComponentType<PanelProps>[];
}

/** All areas of the app, for a panel that shows what the others add to it. */
export const Areas = createContext<Area[]>([]);
