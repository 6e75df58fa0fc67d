import { escapeMarkup } from '../text/escape';
import { formatCount } from '../text/format';
import { PAGE_STYLE } from './html-style';
import { type Block, type Blocks, type Entry, presentIn, type Report, shownFacts, shownSections } from './report';
import { type Column, cellText, type LaidOutColumn, layOutColumns, mainColumns, type Table } from './table';

export interface Page {
  /** What kind of report it is, above the title. */
  kind: string;
  title: string;
  report: Report;
  footer: string;
}

/** How every page begins. */
export const REPORT_START = '<!doctype html>\n<html lang="en" class="idlewave-report">';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/** On paper, a longer table may go on to the next page. */
const MOST_UNBROKEN_ROWS = 12;
/** About two lines. The tooltip has the rest. */
const LONGEST_NAME = 120;
const INDENT_EMS = 1.2;

type Attributes = Record<string, string | false | null | undefined>;

/** `content` is markup already. */
function element(name: string, attributes: Attributes, ...content: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) => (value ? ` ${key}="${escapeMarkup(value)}"` : ''));
  return `<${name}${written.join('')}>${content.join('')}</${name}>`;
}

/** A line must not break between a number and its unit. */
const prose = (text: string) => escapeMarkup(text).replace(/(?<=\d) (?=[mµn]?s\b)/g, '\u00a0');
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(' ');
const alignmentOf = ({ unit, isName, isProse }: Column<unknown>) =>
  unit ? 'number' : isName ? 'name' : isProse && 'prose';

function cellHtml(column: LaidOutColumn<unknown>, row: unknown): string {
  const [short, whole] = [column.textOf(row), cellText(column, row)];
  const shown = column.isName && short.length > LONGEST_NAME ? `${short.slice(0, LONGEST_NAME)}…` : short;
  const depth = column.depth?.(row);
  const cell = element(
    'td',
    {
      class: classes(
        alignmentOf(column),
        column.depth && 'label',
        column.value(row) === null && 'muted',
        column.tone?.(row),
      ),
      style: depth ? `padding-left:${(depth * INDENT_EMS).toFixed(1)}em` : null,
      title: shown !== whole && whole,
    },
    escapeMarkup(shown),
  );
  if (!column.bar) return cell;
  const bar = column.barOf(row);
  const style = bar && `margin-left:${percent(bar.start)};width:${percent(bar.length)}`;
  const colour = column.colour ? `;background:${column.colour(row)}` : '';
  return (
    cell + element('td', { class: 'bar' }, style ? element('div', {}, element('i', { style: style + colour })) : '')
  );
}

function tableHtml(table: Table<unknown>, omitted: number): string {
  const columns = layOutColumns(mainColumns(table), table.rows);
  const headings = columns.map(
    (column) =>
      element('th', { scope: 'col', class: alignmentOf(column) }, escapeMarkup(column.title)) +
      (column.bar ? element('td', {}) : ''),
  );
  const rows = table.rows.map((row) => element('tr', {}, ...columns.map((column) => cellHtml(column, row))));
  // Paper has no tooltips.
  const notes = [
    ...(omitted > 0 ? [`The table leaves out ${formatCount(omitted, 'more row')}.`] : []),
    ...columns.flatMap(({ title, hint }) =>
      hint ? `${element('b', {}, escapeMarkup(title))}: ${escapeMarkup(hint)}.` : [],
    ),
  ];
  return element(
    'div',
    { class: classes('table', rows.length <= MOST_UNBROKEN_ROWS && 'short') },
    element(
      'table',
      { 'aria-label': table.label },
      element('thead', {}, element('tr', {}, ...headings)),
      element('tbody', {}, rows.join('\n')),
    ),
    notes.length > 0 ? element('p', { class: 'notes' }, notes.join(' ')) : '',
  );
}

function entryHtml({ title, number, tone, aside, blocks }: Entry): string {
  const heading = element(
    'h3',
    {},
    number === undefined ? '' : element('span', { class: 'rank' }, String(number)),
    element('span', {}, prose(title)),
    aside ? element('small', {}, prose(aside)) : '',
  );
  return element('article', { class: tone }, heading, blocksHtml(blocks));
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case 'text':
      return element('p', { class: block.style }, prose(block.text));
    case 'facts': {
      const pairs = shownFacts(block.facts).map(([name, value]) =>
        element('div', {}, element('dt', {}, escapeMarkup(name)), element('dd', {}, prose(value))),
      );
      return element('dl', {}, ...pairs);
    }
    case 'table':
      return tableHtml(block.table, block.omitted);
    case 'list':
      return block.entries.map(entryHtml).join('\n');
    case 'folded':
      return element('details', {}, element('summary', {}, prose(block.summary)), blocksHtml(block.blocks));
    case 'figure':
      return element('figure', {}, block.svg, element('figcaption', {}, prose(block.caption)));
  }
}

function blocksHtml(blocks: Blocks): string {
  return presentIn(blocks).map(blockHtml).join('\n');
}

/** One page that loads nothing and runs nothing. */
export function pageHtml({ kind, title, report, footer }: Page): string {
  const sections = shownSections(report).map((section, at) => ({ ...section, id: `section-${at}` }));
  const links = sections.flatMap(({ title, id }) => (title ? element('a', { href: `#${id}` }, prose(title)) : []));
  const lines = [
    REPORT_START,
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    element('title', {}, escapeMarkup(`${title} · ${kind}`)),
    element('style', {}, PAGE_STYLE),
    element('header', {}, element('p', {}, escapeMarkup(kind)), element('h1', {}, escapeMarkup(title))),
    element('nav', { 'aria-label': 'Sections' }, ...links),
    ...sections.map(({ title, blocks, id }) =>
      element('section', { id }, title ? element('h2', {}, prose(title)) : '', blocksHtml(blocks)),
    ),
    element('footer', {}, escapeMarkup(footer)),
    '</html>',
  ];
  return `${lines.join('\n')}\n`;
}
