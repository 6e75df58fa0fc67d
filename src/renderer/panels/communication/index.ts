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
      component: lazy(() => import('./matrix')),
    },
    {
      id: 'message-sizes',
      title: 'Message sizes',
      ...below,
      startsOpen: true,
      component: lazy(() => import('./sizes')),
    },
    { id: 'collectives', title: 'Collectives', ...below, component: lazy(() => import('./collectives')) },
    { id: 'one-sided', title: 'One-sided', ...below, component: lazy(() => import('./one-sided')) },
    { id: 'io', title: 'File I/O', ...below, component: lazy(() => import('./io')) },
  ],
  commands: [],
};
