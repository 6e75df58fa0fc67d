import { type ComponentType, useRef } from 'react';
import { useStore } from 'zustand';
import { showDialog, useApp } from '../../store/app-store';
import { Button, Segmented } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { activePair, type Page, type Pair } from './comparison';
import { Functions, Operators, Unpaired } from './functions';
import { Drift, ErrorMap } from './iterations';
import { Names } from './names';
import type { PageProps } from './page';
import { Divergences, Summary } from './summary';
import { useComparison } from './use-comparison';
import { WavePairs } from './waves';

const pages: Record<Page, [title: string, component: ComponentType<PageProps>]> = {
  summary: ['Summary', Summary],
  calls: ['Calls', Divergences],
  functions: ['Functions', Functions],
  operators: ['Operators', Operators],
  iterations: ['Iterations', ErrorMap],
  drift: ['Drift', Drift],
  waves: ['Waves', WavePairs],
  unpaired: ['No twin', Unpaired],
  names: ['Names', Names],
};
const options = Object.entries(pages).map(([page, [title]]) => [page as Page, title] as const);

export default function ComparisonPanel() {
  const pair = useApp(activePair);
  if (pair) return <Pages pair={pair} />;
  return (
    <Empty title="Nothing to compare" action={<Button onClick={() => showDialog('compare')}>Compare with…</Button>}>
      This tab holds one run. Choose another to see what differs.
    </Empty>
  );
}

function Pages({ pair }: { pair: Pair }) {
  const page = useStore(pair.store, (state) => state.page);
  const answer = useComparison(pair);
  const Content = pages[page][1];
  // Each page has the choice in its own bar, so the focus must follow for the arrow keys to go on.
  const takesFocus = useRef(false);
  const keepFocus = (holder: HTMLElement | null) => {
    if (!holder || !takesFocus.current) return;
    takesFocus.current = false;
    holder.querySelector<HTMLElement>(':checked')?.focus();
  };
  const choose = (next: Page) => {
    takesFocus.current = true;
    pair.store.setState({ page: next });
  };
  const offered = options.filter(([name]) => name !== 'operators' || answer.data?.operators.length);
  const choice = (
    <div ref={keepFocus} className="row">
      <Segmented<Page> label="Page" value={page} options={offered} onChange={choose} />
    </div>
  );
  return (
    <Answered answer={answer}>
      {(comparison) => <Content pair={pair} comparison={comparison} choice={choice} />}
    </Answered>
  );
}
