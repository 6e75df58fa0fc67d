/** For screens and for paper. The colours are those of the window's light theme. */
export const PAGE_STYLE = `
:root { --text: #1c2230; --muted: #596274; --border: #dfe2e8; --chrome: #f3f4f7; --accent: #2f62d8;
  --good: #1c7c4d; --warning: #9a6200; --danger: #c62f3b;
  --series-1: #4574c4; --series-2: #e08a1e; --series-3: #2a9d8f; --series-4: #c8504f; --series-5: #8a63c2;
  --series-6: #7d8798; font-size: 15px; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 900px; margin: 3rem auto; padding: 0 1.5rem; color: var(--text); background: #fff;
  font: 1rem/1.5 Inter, system-ui, "Helvetica Neue", Arial, sans-serif; overflow-wrap: break-word; }
header p { margin: 0; color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .08em;
  text-transform: uppercase; }
h1 { margin: 0; font-size: 2rem; line-height: 1.25; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin: 1rem 0 1.4rem; padding: .5rem 0; font-size: .87rem;
  border-block: 1px solid var(--border); }
nav a { color: var(--muted); text-decoration: none; }
nav a:hover { color: var(--accent); text-decoration: underline; }
h2 { margin: 2.6rem 0 .8rem; padding-bottom: .3rem; border-bottom: 1px solid var(--muted); font-size: 1.3rem; }
h3 { display: flex; align-items: baseline; gap: .6rem; margin: 0 0 .3rem; font-size: 1.07rem; overflow-wrap: anywhere; }
h3 small { flex: none; margin-left: auto; color: var(--muted); font-size: .85rem; font-weight: 400; }
h3 .rank { flex: none; min-width: 1.6rem; border-radius: .8rem; background: var(--accent); color: #fff;
  font-size: .87rem; line-height: 1.6rem; text-align: center; }
p { margin: .4rem 0; }
p.strong { font-weight: 600; }
p.warning { color: var(--warning); }
p.advice { padding: .5rem .8rem; border-left: 3px solid var(--accent); background: #f2f6fd; }
.muted, summary, dt { color: var(--muted); }
.notes, figcaption, footer { color: var(--muted); font-size: .82rem; }
article { margin: 1rem 0; }
article:has(.rank) { margin: 1.4rem 0 2rem; }
article article { margin: .5rem 0; }
article article h3 { font-size: 1rem; }
article.warning { padding: .6rem .9rem .3rem; border-left: 3px solid var(--series-2); background: #fdf7ec; }
article.good h3 { color: var(--good); }
details { margin: .5rem 0; font-size: .93rem; }
details > :not(summary) { margin-left: 1.1rem; }
summary { cursor: pointer; }
dl { display: flex; flex-wrap: wrap; gap: .6rem 2.2rem; margin: .8rem 0; padding: .8rem 1.1rem; border-radius: .4rem;
  background: var(--chrome); }
dl div { min-width: 0; }
dt { font-size: .82rem; }
dd { margin: 0; overflow-wrap: anywhere; font-size: 1.07rem; font-weight: 600; }
figure { margin: 1rem 0; }
figure > svg { display: block; width: 100%; height: auto; }
.table { margin: .8rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .93rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem 1rem .3rem 0; border-bottom: 1px solid var(--border); text-align: left; }
tr > :last-child { padding-right: 0; }
th { color: var(--muted); font-size: .85rem; font-weight: 600; vertical-align: bottom; }
.number { text-align: right; }
td.number, td.label { white-space: nowrap; }
.name { min-width: 8rem; overflow-wrap: anywhere; }
.prose { width: 50%; }
td.prose { color: var(--muted); font-size: .85rem; }
td.good { background: #e3f3ea; }
td.warning { background: #fcf0da; }
td.danger { background: #fbe3e4; }
td.bar { width: 18%; min-width: 3rem; }
td.bar div { background: var(--chrome); }
td.bar i { display: block; height: .6rem; background: var(--series-1); }
footer { margin-top: 3rem; padding-top: .6rem; border-top: 1px solid var(--border); }
@page { margin: 16mm 15mm 18mm;
  @bottom-right { content: counter(page) " / " counter(pages); color: #596274; font: 8pt Arial, sans-serif; } }
@media print {
  :root { font-size: 9pt; }
  body { max-width: none; margin: 0; padding: 0; }
  nav { display: none; }
  h2 { margin-top: 1.8rem; }
  h2, h3, summary, h2 + p { break-after: avoid; }
  p, dl, figure, tr, .table.short, article { break-inside: avoid; }
  .notes, footer, article + p { break-before: avoid; }
  summary { list-style: none; font-weight: 600; }
  details > :not(summary) { margin-left: 0; }
  footer { margin-top: 1.5rem; }
  .table { overflow: visible; }
  details::details-content { content-visibility: visible; }
}`;
