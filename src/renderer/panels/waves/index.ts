import { lazy } from 'react';
import { traceCommand } from '../../commands/command';
import type { Area } from '../panel';
import { orderByHops, selectedWave, showNextWave } from './actions';

const below = { group: 'Waves', place: 'below' } as const;

export const wavesArea: Area = {
  panels: [
    { id: 'waves', title: 'Waves', ...below, jobs: ['diagnose'], component: lazy(() => import('./waves')) },
    { id: 'wave-front', title: 'Wave plots', ...below, component: lazy(() => import('./wave-plots')) },
    { id: 'topology', title: 'Topology', ...below, component: lazy(() => import('./topology')) },
    { id: 'iterations', title: 'Iterations', ...below, component: lazy(() => import('./iterations')) },
    { id: 'wavefront', title: 'Wavefront', ...below, component: lazy(() => import('./wavefront')) },
    { id: 'phase-space', title: 'Phase space', ...below, component: lazy(() => import('./phase-space')) },
    { id: 'concurrency', title: 'Concurrency', ...below, component: lazy(() => import('./concurrency')) },
    {
      id: 'wave-settings',
      title: 'Wave settings',
      group: 'Waves',
      place: 'right',
      component: lazy(() => import('./settings')),
    },
  ],
  commands: [
    traceCommand({ id: 'next-wave', title: 'Show the next wave', menu: 'Go', section: 'waves', run: showNextWave }),
    traceCommand({
      id: 'order-by-hops',
      title: "Order rows by hops from the wave's origin",
      menu: 'Analysis',
      section: 'waves',
      run: (session) => orderByHops(session, selectedWave(session.store.getState()) ?? 0),
    }),
  ],
  details: [lazy(() => import('./wave-card'))],
};
