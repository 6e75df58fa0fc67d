import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import { openPanel } from '../../store/app-store';
import type { Area } from '../panel';

export const figuresArea: Area = {
  panels: [
    { id: 'figure', title: 'Figure', group: 'Workspace', place: 'right', component: lazy(() => import('./figure')) },
  ],
  commands: [
    traceCommand({
      id: 'export-figure',
      title: 'Export a figure…',
      menu: 'File',
      section: 'view',
      keys: ['CmdOrCtrl+E'],
      enabled: ({ store }) => !store.getState().definitions?.isProfile,
      run: () => openPanel('figure'),
    }),
  ],
};
