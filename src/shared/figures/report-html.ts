import { efficiencyTree } from '../analysis/efficiency/efficiency-tree';
import { type Finding, SUMS_ARE_NOT_RUNTIME } from '../findings/finding';
import { describeSaving } from '../findings/savings';
import type { Report } from '../query/report/analyze';
import { formatNumber, formatSeconds, formatShare } from '../text/format';
import { escapeMarkup } from './markup';

export interface ReportPage {
  title: string;
  /** Lines below the title. */
  summary: string[];
  report: Report;
  /** As SVG. */
  overview: string | null;
  pictures: Map<Finding, string>;
  /** Tables in fixed-width text. */
  details: { title: string; lines: string[] }[];
}

/** How every report begins. */
export const REPORT_START = '<!doctype html>\n<html lang="en" class="idlewave-report">';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const STYLE = `
body { max-width: 1000px; margin: 40px auto; padding: 0 20px; color: #1b2230; background: #fff; overflow-wrap: anywhere;
  font: 15px/1.5 Inter, system-ui, "Helvetica Neue", Arial, sans-serif; }
h1 { margin: 0 0 4px; font-size: 26px; }
h2 { margin: 36px 0 12px; padding-bottom: 4px; border-bottom: 1px solid #e1e5eb; font-size: 19px; }
h3 { margin: 0 0 4px; font-size: 16px; }
p { max-width: 85ch; margin: 4px 0; }
article { margin: 0 0 24px; break-inside: avoid; }
figure { margin: 12px 0; }
figure > svg { display: block; width: 100%; height: auto; }
pre { overflow-x: auto; font-size: 13px; }
table { border-collapse: collapse; }
th, td { padding: 3px 14px 3px 0; font-weight: 400; text-align: left; }
td.number { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; }
.bar { width: 140px; height: 8px; background: #e1e5eb; print-color-adjust: exact; }
.bar div { height: 100%; background: #4574c4; }
.muted { color: #596274; }
.advice, .warning { padding-left: 12px; border-left: 3px solid #4574c4; }
.warning { border-color: #e08a1e; }`;

const element = (name: string, text: string, className?: string) =>
  `<${name}${className ? ` class="${className}"` : ''}>${escapeMarkup(text)}</${name}>`;

const section = (title: string, parts: string[]) => (parts.length > 0 ? [element('h2', title), ...parts] : []);
const figure = (svg?: string | null) => (svg ? `<figure>${svg}</figure>` : '');

function healthHtml({ trace: { health } }: Report): string[] {
  if (health.length === 0) return [element('p', 'Nothing is missing, damaged or repaired.')];
  return health.map(
    ({ severity, title, count, message }) =>
      `<p class="${severity === 'warning' ? 'warning' : 'muted'}">${element('strong', `${title} (${formatNumber(count)}).`)} ${escapeMarkup(message)}</p>`,
  );
}

function findingHtml({ title, message, advice, saving }: Finding, mark: string, picture?: string): string {
  const parts = [
    element('h3', mark + title),
    saving ? element('strong', describeSaving(saving)) : '',
    element('p', message),
    advice ? element('p', advice, 'advice') : '',
    figure(picture),
  ];
  return `<article>${parts.join('\n')}</article>`;
}

function efficiencyHtml({ efficiency }: Report): string[] {
  if (efficiency.unavailable) return [element('p', `Not available. ${efficiency.unavailable}`)];
  const { from, to } = efficiency.range;
  const rows = efficiencyTree(efficiency).map(({ label, depth, value, meaning }) => {
    const bar =
      value === null
        ? ''
        : `<div class="bar"><div style="width:${Math.min(100, value * 100).toFixed(1)}%"></div></div>`;
    const share = element('td', value === null ? 'n/a' : formatShare(value), 'number');
    return `<tr><th style="padding-left:${depth * 18}px">${escapeMarkup(label)}</th>${share}<td>${bar}</td>${element('td', meaning, 'muted')}</tr>`;
  });
  return [
    element('p', `From ${formatSeconds(from)} to ${formatSeconds(to)}.`, 'muted'),
    `<table>${rows.join('\n')}</table>`,
  ];
}

/** One page that loads nothing and runs nothing. Health comes before any conclusion. */
export function reportHtml({ title, summary, report, overview, pictures, details }: ReportPage): string {
  const findingsIn = (wanted: Finding['section']) =>
    report.findings
      .filter((finding) => finding.section === wanted)
      .map((finding, at) => findingHtml(finding, wanted === 'run' ? `${at + 1}. ` : '', pictures.get(finding)));
  const sums = report.findings.some(({ cost }) => cost !== null) ? [element('p', SUMS_ARE_NOT_RUNTIME, 'muted')] : [];
  const lines = [
    REPORT_START,
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    element('title', `${title} · idlewave`),
    `<style>${STYLE}</style>`,
    element('h1', title),
    ...summary.map((line) => element('p', line, 'muted')),
    figure(overview),
    ...section('Health', healthHtml(report)),
    ...section('Findings', [...findingsIn('run'), ...sums]),
    ...section('Start-up and shut-down', findingsIn('startupAndShutdown')),
    ...section('Efficiency', efficiencyHtml(report)),
    ...details.flatMap(({ title, lines }) => section(title, [`<pre>${lines.map(escapeMarkup).join('\n')}</pre>`])),
    '</html>',
  ];
  return `${lines.join('\n')}\n`;
}
