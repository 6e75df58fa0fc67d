import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Area } from '../panel';
import { modelThisRun } from './oscillator/choice';

const ofTrace = { group: 'Models', place: 'below' } as const;
const standalone = { ...ofTrace, standalone: true } as const;

export const modelsArea: Area = {
  panels: [
    { id: 'series', title: 'Series', ...standalone, place: 'right', component: lazy(() => import('./series/runs')) },
    {
      id: 'pop-table',
      title: 'POP table',
      ...standalone,
      height: 440,
      component: lazy(() => import('./series/pop-table')),
    },
    { id: 'scaling', title: 'Scaling models', ...standalone, component: lazy(() => import('./series/scaling')) },
    { id: 'noise', title: 'Noise', ...standalone, component: lazy(() => import('./series/noise')) },
    {
      id: 'roofline',
      title: 'Roofline',
      ...ofTrace,
      needs: 'counters',
      component: lazy(() => import('./hardware/roofline')),
    },
    {
      id: 'top-down',
      title: 'Top-Down',
      ...ofTrace,
      needs: 'counters',
      component: lazy(() => import('./hardware/top-down')),
    },
    {
      id: 'bounds',
      title: 'Bounds',
      ...ofTrace,
      needs: 'counters',
      component: lazy(() => import('./hardware/bounds')),
    },
    {
      id: 'hardware',
      title: 'Hardware',
      ...standalone,
      place: 'right',
      component: lazy(() => import('./hardware/form')),
    },
    { id: 'oscillator', title: 'Oscillator', ...standalone, component: lazy(() => import('./oscillator/oscillator')) },
    {
      id: 'oscillator-settings',
      title: 'Oscillator settings',
      ...standalone,
      place: 'right',
      component: lazy(() => import('./oscillator/form')),
    },
  ],
  commands: [
    traceCommand({
      id: 'model-this-run',
      title: 'Model this run as oscillators',
      menu: 'Analysis',
      section: 'models',
      run: modelThisRun,
    }),
  ],
};
