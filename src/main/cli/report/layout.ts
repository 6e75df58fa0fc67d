const WIDTH = 100;

/** Breaks text between words. A word longer than a line stays whole. */
export function paragraph(text: string, indent = ''): string[] {
  const line = new RegExp(`\\S.{0,${WIDTH - indent.length - 3}}(?= |$)|[^ ]+`, 'gs');
  return (text.match(line) ?? []).map((part) => indent + part);
}

/** Nothing if there are no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
}
