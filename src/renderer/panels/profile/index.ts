import { lazy } from 'react';
import type { Area } from '../panel';

const below = { group: 'Time', place: 'below' } as const;

export const profileArea: Area = {
  panels: [
    {
      id: 'functions',
      title: 'Functions',
      ...below,
      jobs: ['diagnose', 'gpu', 'compare'],
      leads: ['diagnose'],
      component: lazy(() => import('./functions')),
    },
    {
      id: 'call-tree',
      title: 'Call tree',
      ...below,
      jobs: ['diagnose', 'gpu'],
      component: lazy(() => import('./call-tree')),
    },
    { id: 'flame-graph', title: 'Flame graph', ...below, component: lazy(() => import('./flame-graph')) },
    { id: 'ranks', title: 'Rank summary', ...below, component: lazy(() => import('./ranks')) },
    { id: 'activity', title: 'Activity', ...below, needs: 'events', component: lazy(() => import('./activity')) },
    { id: 'histogram', title: 'Histogram', ...below, needs: 'events', component: lazy(() => import('./histogram')) },
    { id: 'counters', title: 'Counters', ...below, needs: 'counters', component: lazy(() => import('./counters')) },
    {
      id: 'counter-map',
      title: 'Counter map',
      ...below,
      needs: 'counters',
      component: lazy(() => import('./counter-map')),
    },
    { id: 'system', title: 'System tree', ...below, group: 'Overview', component: lazy(() => import('./system')) },
    {
      id: 'markers',
      title: 'Markers',
      ...below,
      group: 'Overview',
      needs: 'markers',
      component: lazy(() => import('./markers')),
    },
  ],
  commands: [],
};
