import { lazy } from 'react';
import type { Area } from '../panel';

const below = { group: 'Time', place: 'below' } as const;

export const profileArea: Area = {
  panels: [
    { id: 'functions', title: 'Functions', ...below, startsOpen: true, component: lazy(() => import('./functions')) },
    { id: 'call-tree', title: 'Call tree', ...below, startsOpen: true, component: lazy(() => import('./call-tree')) },
    { id: 'flame-graph', title: 'Flame graph', ...below, component: lazy(() => import('./flame-graph')) },
    { id: 'ranks', title: 'Rank summary', ...below, component: lazy(() => import('./ranks')) },
    { id: 'activity', title: 'Activity', ...below, component: lazy(() => import('./activity')) },
    { id: 'histogram', title: 'Histogram', ...below, component: lazy(() => import('./histogram')) },
    { id: 'counters', title: 'Counters', ...below, component: lazy(() => import('./counters')) },
    { id: 'counter-map', title: 'Counter map', ...below, component: lazy(() => import('./counter-map')) },
    { id: 'system', title: 'System tree', ...below, group: 'Overview', component: lazy(() => import('./system')) },
    { id: 'markers', title: 'Markers', ...below, group: 'Overview', component: lazy(() => import('./markers')) },
  ],
  commands: [],
};
