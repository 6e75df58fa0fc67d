import { lazy } from 'react';
import type { Area } from '../panel';

const below = { group: 'Communication', place: 'below' } as const;

export const communicationArea: Area = {
  panels: [
    {
      id: 'message-matrix',
      title: 'Message matrix',
      ...below,
      place: 'right',
      jobs: ['communicate'],
      leads: ['communicate'],
      needs: 'messages',
      component: lazy(() => import('./matrix')),
    },
    {
      id: 'message-sizes',
      title: 'Message sizes',
      ...below,
      jobs: ['communicate'],
      leads: ['communicate'],
      needs: 'messages',
      component: lazy(() => import('./sizes')),
    },
    {
      id: 'collectives',
      title: 'Collectives',
      ...below,
      jobs: ['communicate'],
      needs: 'collectives',
      component: lazy(() => import('./collectives')),
    },
    {
      id: 'one-sided',
      title: 'One-sided',
      ...below,
      jobs: ['communicate'],
      needs: 'oneSided',
      component: lazy(() => import('./one-sided')),
    },
    {
      id: 'io',
      title: 'File I/O',
      ...below,
      jobs: ['communicate'],
      needs: 'io',
      component: lazy(() => import('./io')),
    },
  ],
  commands: [],
};
