import { lazy } from 'react';
import type { Area, Panel } from '../panel';

const common: Pick<Panel, 'group' | 'place' | 'jobs' | 'needs'> = {
  group: 'Time',
  place: 'below',
  jobs: ['gpu'],
  needs: 'devices',
};

export const devicesArea: Area = {
  panels: [
    { id: 'gpu-time', title: 'GPU time', ...common, leads: ['gpu'], component: lazy(() => import('./gpu-time')) },
    { id: 'kernels', title: 'Kernels', ...common, component: lazy(() => import('./kernels')) },
    {
      id: 'bandwidth',
      title: 'Bandwidth',
      ...common,
      group: 'Communication',
      needs: 'bandwidths',
      component: lazy(() => import('./bandwidth')),
    },
  ],
  commands: [],
};
