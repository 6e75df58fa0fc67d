import { lazy } from 'react';
import type { Area } from '../panel';

export const waitsArea: Area = {
  panels: [
    {
      id: 'waits',
      title: 'Waits',
      group: 'Waiting',
      place: 'below',
      jobs: ['diagnose', 'communicate', 'gpu', 'compare'],
      component: lazy(() => import('./waits')),
    },
    {
      id: 'wait-matrix',
      title: 'Wait matrix',
      group: 'Waiting',
      place: 'right',
      jobs: ['communicate'],
      component: lazy(() => import('./wait-matrix')),
    },
    {
      id: 'tasks',
      title: 'Tasks',
      group: 'Waiting',
      place: 'right',
      jobs: ['diagnose'],
      needs: 'tasks',
      component: lazy(() => import('./tasks')),
    },
  ],
  commands: [],
  details: [lazy(() => import('./task-details'))],
};
