import { lazy } from 'react';
import { describeDivergence } from '../../../shared/query/compare/wording';
import type { Command } from '../../commands/command';
import { activeSession, notify, showDialog } from '../../store/app-store';
import type { Area } from '../panel';
import { showDivergence, swapRuns } from './actions';
import { activePair, type Pair, setLayout, usePreferences } from './comparison';
import { comparisonOf } from './use-comparison';

function pairCommand(command: Omit<Command, 'run'>, run: (pair: Pair) => unknown): Command {
  return { section: 'compare', ...command, enabled: () => activePair() !== null, run: () => run(activePair() as Pair) };
}

const isBeside = () => usePreferences.getState().layout === 'beside';

async function showFirstDivergence(pair: Pair): Promise<void> {
  const comparison = await comparisonOf(pair);
  if (comparison.firstDivergence) showDivergence(pair, comparison.firstDivergence);
  else notify(describeDivergence(comparison));
}

export const compareArea: Area = {
  panels: [
    {
      id: 'comparison',
      title: 'Comparison',
      group: 'Overview',
      place: 'below',
      jobs: ['compare'],
      leads: ['compare'],
      needs: 'pair',
      component: lazy(() => import('./panel')),
    },
  ],
  commands: [
    {
      id: 'compare',
      title: 'Compare with…',
      menu: 'File',
      section: 'compare',
      enabled: () => activeSession() !== null,
      run: () => showDialog('compare'),
    },
    pairCommand({ id: 'swap-runs', title: 'Swap A and B', menu: 'File' }, swapRuns),
    pairCommand({ id: 'runs-beside', title: 'Show the two runs side by side or stacked', menu: 'View' }, () =>
      setLayout(isBeside() ? 'stacked' : 'beside'),
    ),
    pairCommand({ id: 'colour-by-difference', title: 'Colour B by its difference from A', menu: 'View' }, ({ store }) =>
      store.setState(({ showsDifference }) => ({ showsDifference: !showsDifference })),
    ),
    pairCommand({ id: 'first-divergence', title: 'Show the first divergence', menu: 'Go' }, showFirstDivergence),
  ],
  details: [lazy(() => import('./twin'))],
};
