import { printable } from '../text/escape';
import { formatCount } from '../text/format';
import { type Block, type Blocks, type Entry, presentIn, type Report, shownFacts, shownSections } from './report';
import { cellText, layOutColumns, mainColumns, type Table } from './table';

const WIDTH = 100;
/** Up to this length a name stays whole, so that it can be copied into a command. */
const LONGEST_WHOLE_NAME = 80;
const INDENT = '  ';

/** Breaks text between words. A word longer than a line stays whole, and a number stays with its unit. */
function wrapped(text: string, width: number): string[] {
  const line = new RegExp(`\\S.{0,${width - 1}}(?=$| (?![mµn]?s\\b))|[^ ]+`, 'g');
  return printable(text).match(line) ?? [];
}

function aligned(cells: string[][], isNumeric: boolean[]): string[] {
  const lines = cells.map((line) => line.map(printable));
  const widths = isNumeric.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column].length), 0));
  const pad = (text: string, column: number) => {
    if (isNumeric[column]) return text.padStart(widths[column]);
    return column === widths.length - 1 ? text : text.padEnd(widths[column]);
  };
  return lines.map((line) => line.map(pad).join('  ').trimEnd());
}

function tableLines(table: Table<unknown>): string[] {
  const columns = layOutColumns(mainColumns(table), table.rows)
    .filter(({ isProse }) => !isProse)
    .sort((a, b) => Number(a.isName ?? false) - Number(b.isName ?? false));
  const cells = table.rows.map((row) =>
    columns.map((column) => {
      const whole = cellText(column, row);
      return INDENT.repeat(column.depth?.(row) ?? 0) + (whole.length > LONGEST_WHOLE_NAME ? column.textOf(row) : whole);
    }),
  );
  return aligned(
    [columns.map(({ title }) => title), ...cells],
    columns.map(({ unit }) => unit !== undefined),
  );
}

function indented(blocks: Blocks, width: number, indent: string): string[] {
  return presentIn(blocks)
    .flatMap((block) => blockLines(block, width - indent.length))
    .map((line) => indent + line);
}

function entryLines({ title, number, tone, aside, blocks }: Entry, width: number): string[] {
  const mark = number === undefined ? (tone === 'warning' || tone === 'danger' ? '! ' : '- ') : `${number}. `;
  return [printable(mark + title + (aside ? ` (${aside})` : '')), ...indented(blocks, width, ' '.repeat(mark.length))];
}

function blockLines(block: Block, width: number): string[] {
  switch (block.kind) {
    case 'text':
      return block.style === 'verbatim' ? [printable(block.text)] : wrapped(block.text, width);
    case 'facts':
      return aligned(shownFacts(block.facts), [false, false]);
    case 'table': {
      const more = block.omitted > 0 ? [`and ${formatCount(block.omitted, 'more row')} (see ${block.option})`] : [];
      return [...tableLines(block.table), ...more];
    }
    case 'list':
      return block.entries.flatMap((entry) => entryLines(entry, width));
    case 'folded':
      return [...wrapped(`${block.summary}:`, width), ...indented(block.blocks, width, INDENT)];
    case 'figure':
      return [];
  }
}

/** Lines that are safe to print. */
export function terminalLines(report: Report): string[] {
  return shownSections(report)
    .map(({ title, blocks }) =>
      title ? [printable(title), ...indented(blocks, WIDTH, INDENT)] : indented(blocks, WIDTH, ''),
    )
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ['', ...lines])
    .slice(1);
}
