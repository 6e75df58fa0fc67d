import { useStore } from 'zustand';
import { Select } from '../../ui/controls';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';

export function ColourBy({ session }: PanelProps) {
  const { counters } = useTrace(session).definitions;
  const colourBy = useStore(session.store, (state) => state.view.colourBy);
  return (
    <Select<'function' | 'group' | 'waiting' | number>
      label="Colour by"
      value={colourBy.by === 'counter' ? colourBy.counter : colourBy.by}
      options={[
        ['function', 'Function'],
        ['group', 'Group'],
        ['waiting', 'Waiting'],
        ...counters.map(({ name }, counter) => [counter, `Counter: ${name}`] as const),
      ]}
      onChange={(by) =>
        session.changeView({ colourBy: typeof by === 'number' ? { by: 'counter', counter: by } : { by } })
      }
    />
  );
}
