import { useMemo, useState } from 'react';
import { type Both, both, type Name as Paired, sides } from '../../../shared/analysis/compare/names';
import { Button, Name } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { changeNameRules, nameRules } from './comparison';
import type { PageProps } from './page';

const reasons = { spelling: 'Spelling', computation: 'Simulator’s name', user: 'You' };

/** Takes back the user's rule about a row, or else overrules the guess. */
function undo({ names, pairedBy }: Paired): void {
  if (pairedBy !== 'user') changeNameRules([[names[0] as string, null]], []);
  else
    changeNameRules(
      [],
      nameRules().names.filter((rule) => rule.every((name) => names.includes(name))),
    );
}

const pairColumns: Column<Paired>[] = [
  { title: 'In A', value: ({ names }) => names[0] ?? '(no partner)' },
  { title: 'In B', value: ({ names }) => names[1] ?? '(no partner)' },
  { title: 'Paired by', width: 128, value: ({ pairedBy }) => reasons[pairedBy as keyof typeof reasons] },
  {
    title: 'Undo',
    width: 76,
    value: () => '',
    render: (row) => (
      <button type="button" className="quiet-button" onClick={() => undo(row)}>
        {row.pairedBy === 'user' ? 'Forget' : 'Unpair'}
      </button>
    ),
  },
];

const aloneColumns = both((side): Column<string>[] => [{ title: `Only in ${'AB'[side]}`, value: (name) => name }]);

export function Names({ comparison: { regions }, choice }: PageProps) {
  const [picked, setPicked] = useState<Both<string | null>>([null, null]);
  const paired = useMemo(() => regions.filter(({ pairedBy }) => pairedBy !== null && pairedBy !== 'name'), [regions]);
  const alone = useMemo(
    () => both((side) => regions.flatMap(({ names }) => (names[1 - side] === null ? (names[side] as string) : []))),
    [regions],
  );
  const [a, b] = both((side) => alone[side].find((name) => name === picked[side]));
  return (
    <div className="split">
      <div className="fill compare-names">
        <DataTable
          label="Paired names"
          rows={paired}
          columns={pairColumns}
          empty="All paired functions have equal names."
        >
          {choice}
        </DataTable>
      </div>
      <div className="fill">
        <div className="split">
          {sides.map((side) => (
            <div key={side} className="fill">
              <DataTable
                label={`Only in ${'AB'[side]}`}
                rows={alone[side]}
                columns={aloneColumns[side]}
                rowKey={(name) => name}
                empty={`Every function of ${'AB'[side]} has a partner.`}
                onRowClick={(name) => setPicked(both((run) => (run === side ? name : picked[run])))}
              />
            </div>
          ))}
        </div>
        <div className="compare-pairing">
          <Name>{a && b ? `${a} = ${b}` : 'Click a name in each list to pair them.'}</Name>
          <Button primary disabled={!a || !b} onClick={() => a && b && changeNameRules([[a, b]], [])}>
            Pair
          </Button>
        </div>
      </div>
    </div>
  );
}
