export interface LegendEntry {
  label: string;
  colour: string;
}

export function svgElement(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const LEGEND_LINE = 18;
const LONGEST_LABEL = 48;

function drawLegend(legend: LegendEntry[], width: number): { entries: SVGElement[]; height: number } {
  let [x, y] = [8, 6];
  const entries = legend.flatMap(({ label, colour }) => {
    const text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
    const room = 28 + text.length * 6.2;
    if (x > 8 && x + room > width) [x, y] = [8, y + LEGEND_LINE];
    const entry = [
      svgElement('rect', { x, y, width: 10, height: 10, rx: 2, fill: colour }),
      svgElement('text', { x: x + 14, y: y + 9, fill: 'currentColor', 'font-size': 11 }, text),
    ];
    x += room;
    return entry;
  });
  return { entries, height: legend.length > 0 ? y + LEGEND_LINE : 0 };
}

/** A chart as a file that needs nothing of the page: with its legend and background, and the theme's colours. */
export function standaloneSvg(chart: SVGSVGElement, legend: LegendEntry[]): string {
  const width = Number(chart.getAttribute('width'));
  const { entries, height: legendHeight } = drawLegend(legend, width);
  const height = Number(chart.getAttribute('height')) + legendHeight;
  // The page's sizing rules and the empty holders of tips have no use in a file.
  for (const part of chart.querySelectorAll('style, [aria-label="tip"]')) part.remove();
  chart.setAttribute('y', String(legendHeight));
  const svg = svgElement(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, color: 'var(--text)', 'font-family': 'system-ui, sans-serif' },
    svgElement('rect', { width, height, fill: 'var(--surface)' }),
    ...entries,
    chart,
  );
  const tokens = getComputedStyle(document.documentElement);
  for (const element of [svg, ...svg.querySelectorAll('*')])
    for (const attribute of element.attributes)
      attribute.value = attribute.value.replace(
        /var\((--[\w-]+)\)/g,
        (text, name) => tokens.getPropertyValue(name) || text,
      );
  // XML cannot hold control characters, which a name from a trace may.
  return new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\t\n\r]/gu, '\ufffd');
}

export async function pngOf(svg: string, scale = 2): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/png' });
}
