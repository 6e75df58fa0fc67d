import { lazy } from 'react';
import type { Area } from '../panel';

export const detailsArea: Area = {
  panels: [
    {
      id: 'selection',
      title: 'Selection',
      group: 'Overview',
      place: 'right',
      jobs: ['diagnose', 'communicate', 'gpu', 'compare'],
      component: lazy(() => import('./selection')),
    },
  ],
  commands: [],
};
