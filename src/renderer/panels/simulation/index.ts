import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import { activeTab, openPanel } from '../../store/app-store';
import type { Area } from '../panel';
import { isMadeRun, openReplay, saveRun } from './runs';

const group = 'What if';
const madeRun = () => activeTab()?.sessions.findLast(isMadeRun);

export const simulationArea: Area = {
  panels: [
    { id: 'what-if', title: 'What if', group, place: 'right', component: lazy(() => import('./what-if')) },
    { id: 'sweep', title: 'Sweep', group, place: 'below', standalone: true, component: lazy(() => import('./sweep')) },
    {
      id: 'simulator',
      title: 'Simulator',
      group,
      place: 'right',
      standalone: true,
      component: lazy(() => import('./simulator')),
    },
  ],
  commands: [
    traceCommand({
      id: 'simulate-this-run',
      title: 'Simulate this run',
      menu: 'Analysis',
      section: 'simulation',
      enabled: (session) => !session.store.getState().definitions?.isProfile,
      run: (session) => openReplay(session),
    }),
    traceCommand({
      id: 'fit-skeleton',
      title: 'Fit a skeleton to this run',
      menu: 'Analysis',
      section: 'simulation',
      enabled: (session) => !session.store.getState().definitions?.isProfile,
      run: async (session) => (await import('./skeleton-files')).fitAndOpen(session),
    }),
    {
      id: 'simulate-skeleton',
      title: 'Simulate a skeleton…',
      menu: 'File',
      section: 'simulation',
      run: () => openPanel('simulator'),
    },
    traceCommand({
      id: 'save-run',
      title: 'Save the simulated run…',
      menu: 'File',
      section: 'simulation',
      enabled: () => madeRun() !== undefined,
      run: (session) => saveRun(madeRun() ?? session),
    }),
  ],
  toolbar: [lazy(() => import('./making'))],
};
