import { type ReactNode, useMemo } from 'react';
import type { CallPaths } from '../../../shared/query/profile/call-paths';
import { formatCount } from '../../../shared/text/format';
import type { Session } from '../../store/session';
import { Segmented } from '../../ui/controls';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { type Answer, useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import { leadToLongestCall } from './leads';
import { useProfileScope } from './parts';
import { useMetric } from './use-metric';

/** A node is a row of `nodes`, and the root is 0. */
export interface PathTree {
  nodes: CallPaths['nodes'];
  /** Largest first. */
  childrenOf(node: number): number[];
  nameOf(node: number): string;
  colourOf(node: number): string;
}

interface CallPathView {
  answer: Answer<PathTree>;
  bottomUp: boolean;
  unit: string;
  controls: ReactNode;
  lead(tree: PathTree, node: number): void;
}

function childrenIn({ length, parent, inclusive }: CallPaths['nodes']): PathTree['childrenOf'] {
  const [firstChild, nextSibling] = [new Int32Array(length), new Int32Array(length)];
  for (let node = length - 1; node > 0; node--) {
    nextSibling[node] = firstChild[parent[node]];
    firstChild[parent[node]] = node;
  }
  return (node) => {
    const children: number[] = [];
    for (let child = firstChild[node]; child > 0; child = nextSibling[child]) children.push(child);
    return children.sort((a, b) => inclusive[b] - inclusive[a]);
  };
}

/** What the call tree and the flame graph share. Hidden functions stay, in grey, to hold what they call. */
export function useCallPaths(session: Session): CallPathView {
  const { regions } = useTrace(session).definitions;
  const palette = usePalette(session);
  const { hidden, ...scope } = useProfileScope(session);
  const [direction, setDirection] = usePanelState<'down' | 'up'>('direction', 'down');
  const [{ metric, unit }, metricControl] = useMetric(session);
  const bottomUp = direction === 'up';
  const answer = useQuery(session, 'callPaths', { ...scope, metric, bottomUp });
  const nodes = answer.data?.nodes;
  const data = useMemo((): PathTree | undefined => {
    if (!nodes) return undefined;
    const grey = new Set(hidden);
    const nameOf = (node: number) => regions[nodes.region[node]]?.name ?? 'All';
    const colourOf = (node: number) =>
      node === 0 || grey.has(nameOf(node)) ? palette.neutral : palette.region(regions[nodes.region[node]]);
    return { nodes, childrenOf: childrenIn(nodes), nameOf, colourOf };
  }, [nodes, hidden, regions, palette]);

  return {
    answer: { ...answer, data },
    bottomUp,
    unit,
    controls: (
      <>
        <Segmented<typeof direction>
          label="Direction"
          value={direction}
          options={[
            ['down', 'Top down'],
            ['up', 'Bottom up'],
          ]}
          onChange={setDirection}
        />
        {metricControl}
        {Boolean(answer.data?.omitted) && (
          <span className="muted">The smallest {formatCount(answer.data?.omitted ?? 0, 'path')} are left out.</span>
        )}
      </>
    ),
    lead: ({ nodes }, node) =>
      leadToLongestCall(session, {
        ...scope,
        region: nodes.region[node],
        path: bottomUp ? undefined : nodes.key[node],
      }),
  };
}
