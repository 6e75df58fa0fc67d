import { lazy } from 'react';
import { openPanel } from '../../app/app-store';
import { traceCommand } from '../../commands/command';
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
