import type { ReactNode } from 'react';
import type { Scope } from '../../shared/trace/scope';
import type { Session } from '../store/session';
import { Segmented } from './controls';
import { usePanelState } from './use-panel-state';
import { useScope } from './use-trace';

/** The scope of a panel, and its switch. It starts on the whole trace, so that jumping to a row's place changes no number. */
export function useSpan(session: Session): [Scope, ReactNode] {
  const { range, ranks } = useScope(session);
  const [span, setSpan] = usePanelState<'whole' | 'visible'>('span', 'whole', ['whole', 'visible']);
  return [
    span === 'whole' ? { ranks } : { range, ranks },
    <Segmented<typeof span>
      key="span"
      label="Span"
      value={span}
      options={[
        ['whole', 'Whole trace'],
        ['visible', 'In view'],
      ]}
      onChange={setSpan}
    />,
  ];
}
