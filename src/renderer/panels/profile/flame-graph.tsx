import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import { channelsOf } from '../../../shared/scene/colours';
import { shortened } from '../../../shared/scene/scene';
import { formatCount, formatShare } from '../../../shared/text/format';
import { shortName } from '../../../shared/text/short-names';
import { NONE } from '../../../shared/trace/definitions';
import { Chart, type ChartPoint } from '../../ui/chart';
import { Button, Name, PanelBar } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePanelState } from '../../ui/use-panel-state';
import type { Size } from '../../ui/use-size';
import type { PanelProps } from '../panel';
import { formatAmount } from './counter-units';
import { NOTHING_RAN } from './parts';
import { type PathTree, useCallPaths } from './use-call-paths';

const LEVEL_HEIGHT = 20;
const MARGINS = { marginTop: 6, marginRight: 30, marginBottom: 6, marginLeft: 8 };
/** A share of the width that is below a pixel on most screens. */
const NARROWEST = 1 / 1500;
const MOST_BOXES = 4000;
const MOST_CALLERS = 3;

/** Its edges are shares of the width. */
interface Box {
  node: number;
  level: number;
  from: number;
  to: number;
}

/** The focus and its nearest callers over the whole width, then what it calls, level by level. */
function boxesOf({ nodes, childrenOf }: PathTree, focus: number): Box[] {
  const chain = [focus];
  while (chain[0] !== 0 && chain.length <= MOST_CALLERS) chain.unshift(nodes.parent[chain[0]]);
  const boxes = chain.map((node, level) => ({ node, level, from: 0, to: 1 }));
  for (let next = boxes.length - 1; next < boxes.length; next++) {
    let { from } = boxes[next];
    for (const node of childrenOf(boxes[next].node)) {
      const width = nodes.inclusive[node] / nodes.inclusive[focus];
      if (!(width >= NARROWEST) || boxes.length === MOST_BOXES) break;
      boxes.push({ node, level: boxes[next].level + 1, from, to: from + width });
      from += width;
    }
  }
  return boxes;
}

function inkOn(colour: string): string {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? '#10141c' : '#ffffff';
}

function Flames({
  tree,
  focus,
  unit,
  onPick,
}: {
  tree: PathTree;
  focus: number;
  unit: string;
  onPick(node: number): void;
}) {
  const boxes = useMemo(() => boxesOf(tree, focus), [tree, focus]);
  const plot = useCallback(
    ({ width, height }: Size): Plot.PlotOptions => {
      const room = (box: Box) => (box.to - box.from) * (width - MARGINS.marginLeft - MARGINS.marginRight) - 8;
      const colourOf = ({ node }: Box) => tree.colourOf(node);
      return {
        ...MARGINS,
        x: { domain: [0, 1], axis: null },
        y: { domain: [(height - MARGINS.marginTop - MARGINS.marginBottom) / LEVEL_HEIGHT, 0], axis: null },
        color: { type: 'identity' },
        marks: [
          Plot.rect(boxes, {
            x1: 'from',
            x2: 'to',
            y1: 'level',
            y2: (box) => box.level + 1,
            fill: colourOf,
            stroke: 'var(--surface)',
            strokeWidth: 0.6,
            insetBottom: 0.5,
          }),
          Plot.text(
            boxes.filter((box) => room(box) > 18),
            {
              x: 'from',
              y: (box) => box.level + 0.5,
              text: (box) => shortened(shortName(tree.nameOf(box.node)).replace(/\s/g, ' '), room(box)),
              fill: (box) => inkOn(colourOf(box)),
              textAnchor: 'start',
              dx: 4,
            },
          ),
        ],
      };
    },
    [boxes, tree],
  );
  const nodeAt = ({ x, y }: ChartPoint) =>
    boxes.find(({ level, from, to }) => level === Math.floor(y) && from <= x && x < to)?.node;
  const { inclusive, calls } = tree.nodes;
  const levels = boxes[boxes.length - 1].level + 1;
  return (
    <div className="scroll flame-graph">
      <div style={{ height: levels * LEVEL_HEIGHT + MARGINS.marginTop + MARGINS.marginBottom }}>
        <Chart
          label="Flame graph"
          plot={plot}
          onPick={(point) => {
            const node = nodeAt(point);
            if (node !== undefined) onPick(node);
          }}
          describe={(point) => {
            const node = nodeAt(point);
            if (node === undefined) return null;
            return (
              <>
                <Name>{tree.nameOf(node)}</Name>
                <div>
                  <strong>{formatAmount(inclusive[node], unit)}</strong> · {formatShare(inclusive[node] / inclusive[0])}
                  {node > 0 && ` · ${formatCount(calls[node], 'call')}`}
                </div>
              </>
            );
          }}
        />
      </div>
    </div>
  );
}

export default function FlameGraph({ session }: PanelProps) {
  const { answer, bottomUp, unit, controls, lead } = useCallPaths(session);
  const [chosen, setChosen] = usePanelState('focus', { bottomUp, key: NONE });
  const focusIn = ({ nodes }: PathTree) => {
    const node = chosen.bottomUp === bottomUp ? nodes.key.indexOf(chosen.key) : 0;
    return nodes.inclusive[node] > 0 ? node : 0;
  };
  return (
    <>
      <PanelBar>
        {controls}
        {answer.data && focusIn(answer.data) > 0 && (
          <Button onClick={() => setChosen({ bottomUp, key: NONE })}>Show all</Button>
        )}
      </PanelBar>
      <Answered answer={answer}>
        {(tree) =>
          tree.nodes.inclusive[0] > 0 ? (
            <Flames
              tree={tree}
              focus={focusIn(tree)}
              unit={unit}
              onPick={(node) => {
                setChosen({ bottomUp, key: tree.nodes.key[node] });
                if (node > 0) lead(tree, node);
              }}
            />
          ) : (
            <Empty>{unit === 's' ? NOTHING_RAN : 'This metric is zero on the shown ranks.'}</Empty>
          )
        }
      </Answered>
    </>
  );
}
