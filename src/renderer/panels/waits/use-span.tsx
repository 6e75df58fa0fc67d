import { type ReactNode, useState } from 'react';
import type { Scope } from '../../../shared/trace/scope';
import type { Session } from '../../store/session';
import { Segmented } from '../../ui/controls';
import { useScope } from '../../ui/use-trace';

/** The scope of a panel, and its switch. It starts on the whole run, so that jumping to a wait changes no number. */
export function useSpan(session: Session): [Scope, ReactNode] {
  const { range, ranks } = useScope(session);
  const [span, setSpan] = useState<'whole' | 'visible'>('whole');
  return [
    span === 'whole' ? { ranks } : { range, ranks },
    <Segmented<typeof span>
      key="span"
      label="Span"
      value={span}
      options={[
        ['whole', 'Whole run'],
        ['visible', 'In view'],
      ]}
      onChange={setSpan}
    />,
  ];
}
