import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Area } from '../panel';
import { setClockCorrection } from './clock-switch';
import Findings from './findings';

export const reportArea: Area = {
  panels: [
    {
      id: 'findings',
      title: 'Findings',
      group: 'Overview',
      place: 'right',
      jobs: ['diagnose', 'communicate', 'gpu', 'compare'],
      // Not lazy: every layout opens on it, and React holds a lazy panel back for 300 ms.
      component: Findings,
    },
    {
      id: 'health',
      title: 'Health',
      group: 'Overview',
      place: 'right',
      jobs: ['diagnose', 'gpu', 'compare'],
      component: lazy(() => import('./health')),
    },
    {
      id: 'efficiency',
      title: 'Efficiency',
      group: 'Overview',
      place: 'below',
      jobs: ['diagnose'],
      needs: 'events',
      component: lazy(() => import('./efficiency')),
    },
  ],
  commands: [
    traceCommand({
      id: 'clock-correction',
      title: 'Correct clocks',
      menu: 'Analysis',
      checked: (session) => session.store.getState().view.analysis.clockCorrection,
      run: (session) => setClockCorrection(session, !session.store.getState().view.analysis.clockCorrection),
    }),
  ],
};
