import { expect, test } from 'vitest';
import { pageHtml } from '../../src/shared/report/html';
import { facts, figure, folded, list, table, text } from '../../src/shared/report/report';
import { barsOf } from '../../src/shared/report/table';
import { terminalLines } from '../../src/shared/report/terminal';

const functions = {
  label: 'Functions',
  empty: 'Nothing ran.',
  rows: [
    { name: 'main', calls: 1, seconds: 0.5 },
    { name: 'f', calls: 123_456, seconds: null },
    { name: 'g', calls: 2, seconds: 0.001 },
  ],
  columns: [
    { title: 'Function', value: (row) => row.name, isName: true },
    { title: 'Calls', value: (row) => row.calls, unit: 'number', hint: 'How often it ran' },
    { title: 'Time', value: (row) => row.seconds, unit: 'seconds', bar: true },
    { title: 'Detail', value: () => 'only in the window', isDetail: true },
  ],
};
const htmlOf = (report, title = 'run') => pageHtml({ kind: 'Report', title, footer: '', report });

test('the terminal aligns numbers right, puts names last, and counts the rows that it leaves out', () => {
  const report = [
    { title: 'Left out', blocks: [null, text(null), list([]), folded('Nothing', [null])] },
    { title: 'Profile', blocks: [table(functions, 2)] },
    { blocks: [table({ ...functions, rows: [] }), facts({ Ranks: '4', Missing: null, 'Long name': 'x' })] },
  ];
  expect(terminalLines(report)).toEqual([
    'Profile',
    '    Calls    Time  Function',
    '        1  500 ms  main',
    '  123,456     n/a  f',
    '  and 1 more row (see --top)',
    '',
    'Nothing ran.',
    'Ranks      4',
    'Long name  x',
  ]);
});

test('HTML has the same cells as the terminal, and prints what the columns mean', () => {
  const html = htmlOf([{ title: 'Profile', blocks: [table(functions, 2)] }]);
  const cells = [...html.matchAll(/<t[hd](?: [^>]*)?>([^<]+)</g)].map(([, cell]) => cell);
  expect(cells).toEqual(['Function', 'Calls', 'Time', 'main', '1', '500 ms', 'f', '123,456', 'n/a']);
  expect(html).toContain('The table leaves out 1 more row. <b>Calls</b>: How often it ran.');
});

test('long text wraps inside 100 columns, and a number stays with its unit', () => {
  for (let shift = 1; shift < 12; shift++) {
    const words = `${'x'.repeat(shift)} ${'took 12 ms '.repeat(40)}end`;
    const [, , ...lines] = terminalLines([{ title: 'T', blocks: [list([{ title: 'E', blocks: [text(words)] }])] }]);
    expect(lines.map((line) => line.trim()).join(' ')).toBe(words);
    expect(lines.filter((line) => line.length > 100 || line.trim().startsWith('ms'))).toEqual([]);
  }
});

test('text stays text wherever a report can hold it', () => {
  const name = `<img src=x>"'\x1b[2J\n\u202e`;
  const columns = [{ title: name, hint: name, value: () => name, colour: () => name }];
  const bars = [{ title: 'Bar', value: () => 1, bar: true, colour: () => name }];
  const blocks = [
    text(name),
    text(name, 'verbatim'),
    facts({ [name]: name }),
    table({ label: name, empty: name, rows: [0], columns: [...columns, ...bars] }),
    table({ label: name, empty: name, rows: [], columns }),
    figure('<svg></svg>', name),
  ];
  const report = [{ title: name, blocks: [list([{ title: name, aside: name, blocks: [folded(name, blocks)] }])] }];
  expect(htmlOf(report, name)).not.toMatch(/<img|x>"|[^ -~\n·\ufffd]/);
  expect(terminalLines(report).join('')).toMatch(/^[ -~]+$/);
});

test('the bars of a waterfall begin where the one before ends', () => {
  const rows = [
    [0, 4],
    [4, -6],
    [-2, 1],
    [0, null],
  ];
  const barOf = barsOf({ title: '', bar: true, value: (row) => row[1], barStart: (row) => row[0] }, rows);
  expect(rows.map(barOf)).toEqual([
    { start: 2 / 6, length: 4 / 6 },
    { start: 0, length: 1 },
    { start: 0, length: 1 / 6 },
    null,
  ]);
  expect(barsOf({ title: '', bar: true, fullBar: 1, value: (share) => share }, [0.5])(0.5).length).toBe(0.5);
});

test('templates leave the names in a table, which stay apart, and HTML keeps them whole in a tooltip', () => {
  const kernel = (functor) =>
    `void at::native::elementwise<4, at::native::${functor}<float>, ${'int, '.repeat(9)}int>(int)`;
  const rows = [kernel('Add'), kernel('Fill'), 'ns::inner::f(int)'].map((name) => ({ name, calls: 1, seconds: 1 }));
  const report = [{ blocks: [table({ ...functions, rows })] }];
  const names = terminalLines(report).map((line) => line.split('  ').pop());
  expect(names).toEqual(['Function', 'elementwise<Add>', 'elementwise<Fill>', 'ns::inner::f(int)']);
  expect(htmlOf(report)).toContain('title="ns::inner::f(int)">f<');
});
